from .paragraph import methods as methods
from .pictures import picture as picture
from .python import script as script
from .summary import starts_sentence as starts_sentence
from .tables import coordinates as coordinates
from .tables import csv as csv
from .web_page import report as report
from .xlsx import workbook as workbook
