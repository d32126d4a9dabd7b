//! How links are written where a page has several addresses: as the rows write them.

use super::{
    PageFileId, Spec,
    link::{page_url, with_anchor},
    mount::without_extension,
    syntax::{Flavor, Syntax},
};

/// The address of `page.md` on a host that is not known. A tie goes to the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Html,
    Slash,
    Bare,
    Source,
}

const FORMS: [Form; 4] = [Form::Html, Form::Slash, Form::Bare, Form::Source];

impl Form {
    fn address(self, source: &str, route: &str) -> String {
        match self {
            Self::Source => source.to_owned(),
            Self::Bare => route.to_owned(),
            Self::Slash if route.is_empty() => String::new(),
            Self::Slash => format!("{route}/"),
            Self::Html if route == without_extension(source) => format!("{route}.html"),
            Self::Html => format!("{route}/index.html").trim_start_matches('/').to_owned(),
        }
    }
}

/// A link without its query and fragment.
fn address_of(link: &str) -> &str {
    link.trim().split(['#', '?']).next().unwrap_or_default()
}

impl Spec {
    /// Gives the pages on each host that is not known the form that most of these links have.
    pub(crate) fn adopt_form_of<'a>(&mut self, links: impl Iterator<Item = &'a str>) {
        if !self.mounts.iter().any(|mount| mount.has_unknown_addresses()) {
            return;
        }
        let mut votes = vec![[0_usize; FORMS.len()]; self.mounts.len()];
        links.filter_map(|link| self.form_of(link)).for_each(|(mount, form)| votes[mount][form as usize] += 1);
        for id in self.files() {
            let votes = votes[self[id].mount];
            let form = FORMS.into_iter().max_by_key(|&form| votes[form as usize]);
            if let Some(url) = form.and_then(|form| self.url_in(id, form)) {
                self.files[id.0].url = url;
            }
        }
    }

    /// None unless the page is open to any form, and that address is its own: `a.md` may stand beside `a/index.md`.
    fn url_in(&self, id: PageFileId, form: Form) -> Option<String> {
        let (file, mount) = (&self[id], &self.mounts[self[id].mount]);
        let address = form.address(&file.source, &file.route);
        let is_own = mount.files.get(address.trim_end_matches('/')) == Some(&id);
        (is_own && mount.has_unknown_addresses() && file.syntax != Syntax::Rfc).then(|| page_url(&mount.url, &address))
    }

    /// `link` in the form of `model`, where its page has more than one address.
    pub(crate) fn in_form_of(&self, link: String, model: Option<&str>) -> String {
        let Some((model, (id, anchor))) = model.and_then(|model| Some((model, self.file_at(&link)?))) else {
            return link;
        };
        let is_same =
            self[id].syntax.flavor() == Flavor::Other && self.file_at(model).is_some_and(|(cited, _)| cited == id);
        let alike = || self.url_in(id, self.form_of(model).filter(|&(mount, _)| mount == self[id].mount)?.1);
        let address = is_same.then(|| address_of(model).to_owned()).or_else(alike);
        address.map_or(link, |address| with_anchor(&address, anchor.as_deref()))
    }

    /// None for a link that shows none: a folder's own page is at `folder/` in every form.
    fn form_of(&self, link: &str) -> Option<(usize, Form)> {
        let address = address_of(link);
        let (mount, path) = self.mount_at(address).filter(|&(at, _)| self.mounts[at].has_unknown_addresses())?;
        let is_index =
            || self.file_at(address).is_some_and(|(id, _)| self[id].route != without_extension(&self[id].source));
        let form = match path.trim_start_matches('/') {
            path if path.ends_with(".html") => Form::Html,
            path if without_extension(path) != path => Form::Source,
            path if path.is_empty() || is_index() => return None,
            path if path.ends_with('/') => Form::Slash,
            _ => Form::Bare,
        };
        Some((mount, form))
    }
}
