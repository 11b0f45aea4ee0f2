"""What goes out: marks for a spreadsheet or Moodle, feedback pages and the report on a class."""
