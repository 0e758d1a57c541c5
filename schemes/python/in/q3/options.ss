(loadcode "report.py")
