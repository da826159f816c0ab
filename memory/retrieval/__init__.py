"""Finding facts and episodes by keyword and by meaning. It orders results, and never decides belief."""
