"""The club secretary's web page: a Flask application that is served on the loopback interface."""
