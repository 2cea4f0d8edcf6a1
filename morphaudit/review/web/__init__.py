"""The app's server, and in `static/` the page that draws its views."""
