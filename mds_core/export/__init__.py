"""An analysis as files and text. With a `View`, coordinates are turned as it turns them."""

import lazy_loader

# The names stand in __init__.pyi. Each is imported when first used, so that a script pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
