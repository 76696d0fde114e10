"""Commands for maintainers: build the notebooks and the site, take screenshots, measure speed."""
