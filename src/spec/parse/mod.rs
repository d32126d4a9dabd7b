//! Markdown or MDX → `Page`: `mdx` makes it CommonMark, `markdown` and `html` read it, `builder` keeps the result.

mod builder;
mod html;
mod markdown;
mod mdx;

use super::{mount::Flavor, page::Page, statements};
use crate::{
    finding::{Code, Finding, Place},
    limits,
};

pub(super) fn page(name: &str, source: &str, flavor: Flavor) -> Result<Page, Finding> {
    let is_mdx = name.to_lowercase().ends_with(".mdx");
    let prepared = mdx::prepare(source, is_mdx);
    let mut builder = builder::Builder::new(flavor, source.len());
    markdown::read(&prepared, is_mdx, &mut builder);
    let mut page = builder.finish().map_err(|line| {
        let message = format!("the page is nested past the limit of {} levels", limits::PAGE_DEPTH);
        Finding::new(Code::OverLimit, Place::at(name, line as usize, 1), message)
    })?;
    let first_heading = page.sections.get(1).filter(|section| section.level == 1).map(|section| section.title.clone());
    page.title = prepared.title.or(first_heading);
    statements::mark(&mut page);
    Ok(page)
}
