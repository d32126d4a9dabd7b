//! A theme's mistakes are warnings, and a logo needs only its block.

use crate::support::Project;

fn themed(layout: &str, stylesheet: &str) -> Project {
    let project = Project::with_page("Text.");
    project.append("sep-trace.toml", "allow_empty = true\ntemplates = 'theme'\nstylesheet = 'look/own.css'\n");
    project.write("theme/layout.html", format!("{{% extends 'default/layout.html' %}}\n{layout}"));
    project.write("theme/logo.svg", "<svg/>").write("look/own.css", stylesheet);
    project
}

#[test]
fn a_sound_theme_has_no_warning_and_its_logo_is_in_the_header() {
    let layout = "{% block logo %}<img src=\"{{ root }}logo.svg\" alt=\"\">{% endblock %}{# {{ root }}old.png #}\n\
                  {% block footer %}{% include 'parts/end.html' %}<img src=\"{{ root }}icon.svg\">{% endblock %}";
    let stylesheet = "/* url(old.png) */ a { background: url(logo.svg), url(https://cdn.example/a.png), url(#b) }";
    let project = themed(layout, stylesheet);
    project
        .write("theme/parts/end.html", "<img src='https://cdn.example/a.png'>")
        .run("build")
        .exits(0)
        .omits("theme-mistake");
    assert!(project.read("_site/spec/index.html").contains("index.html\"><img src=\"../logo.svg\" alt=\"\">"));
}

#[test]
fn missing_files_and_misspelt_names_are_warnings_with_their_places() {
    let project = themed("{% block foter %}<img src=\"{{ root }}lgo.svg\">{% endblock %}", "@import 'more.css';");
    project
        .write("look/more.css", "\na { background: url(sky.png) }")
        .write("theme/overveiw.html", "<img src='sun.png'>");
    let run = project.run("build").exits(0).says("there is no file look/sky.png").says("look/more.css:2:21");
    run.says("no file theme/sun.png")
        .says("did you mean `footer`?")
        .says("did you mean `logo.svg`?")
        .says("did you mean `overview.html`?");
}
