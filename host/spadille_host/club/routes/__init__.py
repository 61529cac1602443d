"""The Flask blueprints of the club's page, one for each section."""
