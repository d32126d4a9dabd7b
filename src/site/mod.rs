//! The static site. Each module here turns the trace into what one kind of page shows; `templates/` lays it out.

mod addresses;
mod downloads;
mod drift;
mod html;
mod implementation;
mod matrix;
mod notes;
mod overview;
mod pager;
mod prose;
mod rows;
mod search;
mod spec;
mod subject;
mod templates;

use addresses::Addresses;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
pub(crate) use templates::{Look, message_page};

use crate::{
    error::Result,
    report::{cause::Causes, figures::Figures, trend::Point},
    trace::Trace,
};

/// The folders that the site's files lie in.
pub(crate) const FOLDERS: [&str; 6] = ["sep", "topic", "implementation", "spec", "badges", "search"];

const ASSETS: [(&str, &str); 3] = [
    ("site.css", include_str!("../../site/site.css")),
    ("site.js", include_str!("../../site/site.js")),
    ("icon.svg", include_str!("../../site/icon.svg")),
];

pub(crate) struct Content<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) figures: &'a Figures,
    pub(crate) manifest: &'a str,
    pub(crate) trend: &'a [Point],
    pub(crate) causes: &'a Causes,
    pub(crate) look: &'a Look,
}

/// Takes each file of the site, by its path, from any thread.
pub(crate) type Sink<'a> = dyn Fn(&str, &[u8]) -> Result<()> + Sync + 'a;

struct Site<'a> {
    trace: &'a Trace,
    content: &'a Content<'a>,
    addresses: Addresses,
    templates: Environment<'static>,
    sink: &'a Sink<'a>,
}

pub(crate) fn render(content: &Content, sink: &Sink) -> Result<()> {
    let trace = content.trace;
    let site =
        &Site { trace, content, addresses: Addresses::new(trace), templates: templates::environment(content)?, sink };
    let parts: [fn(&Site) -> Result<()>; 10] = [
        spec::write_pages,
        spec::write_index,
        search::write,
        subject::write,
        overview::write,
        matrix::write,
        drift::write,
        implementation::write,
        downloads::write,
        write_assets,
    ];
    parts.par_iter().with_max_len(1).try_for_each(|write| write(site))
}

fn write_assets(site: &Site) -> Result<()> {
    if let Some(stylesheet) = &site.content.look.stylesheet {
        (site.sink)("custom.css", stylesheet.as_bytes())?;
    }
    ASSETS.iter().try_for_each(|(name, text)| (site.sink)(name, text.as_bytes()))
}

impl Site<'_> {
    /// Renders a template to `path`. Its links start with `root`, so that the site works wherever it is put.
    fn page(&self, path: &str, template: &str, values: Value) -> Result<()> {
        let values = context! { root => "../".repeat(path.matches('/').count()), ..values };
        let text = self.templates.get_template(template).and_then(|template| template.render(values));
        (self.sink)(path, text.map_err(|error| templates::explain(&error, self.content.look))?.as_bytes())
    }
}
