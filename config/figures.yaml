figures: {}
