report: {}
