"""Sphinx settings for the web edition."""

project = html_title = "mlnotes"
extensions = ["myst_nb", "sphinx.ext.autodoc"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
default_role = "code"
mathjax_path = "mathjax/es5/tex-chtml.js"
mathjax3_config = {
    "options": {"enableMenu": False},  # its menu makes every formula a tab stop
    "tex": {"environments": {"split": ["", ""]}},  # Sphinx puts any formula with a matrix in one, where it cannot wrap
}
html_theme = "furo"
html_static_path = ["static"]
templates_path = ["templates"]
html_extra_path = ["downloads"]
html_css_files = ["view.css", "course.css", ("print.css", {"media": "print"})]
html_js_files = [("view-source.js", {"defer": "defer"}), ("explorers.js", {"defer": "defer"}), "print.js"]
html_copy_source = html_show_copyright = False
html_css_files += ["practice.css"]
html_js_files += [(f"{name}.js", {"defer": "defer"}) for name in ("tasks", "answers", "editor", "python", "practice")]
