"""Reading PDFs and pictures. PyMuPDF is imported only in the worker that calls it."""
