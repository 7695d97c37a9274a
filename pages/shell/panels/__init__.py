"""Groups of controls, and the bodies of dialogs."""
