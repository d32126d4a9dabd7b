//! The ways in which a page can be written and published.

/// How a file's text is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Syntax {
    Markdown(Flavor),
    Mdx(Flavor),
    /// The plain text of an RFC or an Internet-Draft.
    #[default]
    Rfc,
}

/// Whose rules give pages their addresses and headings their ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Flavor {
    Mintlify,
    GitHub,
    MkDocs(MkDocs),
    /// A host that is not known. Most site generators follow GitHub, and also take `{#id}`.
    #[default]
    Other,
}

/// What a `mkdocs.yml` decides about a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct MkDocs {
    pub(super) has_directory_urls: bool,
    pub(super) has_attribute_lists: bool,
    pub(super) has_emoji: bool,
    pub(super) slugify: Slugify,
    pub(super) separator: char,
}

/// The function that the `toc` extension makes ids with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Slugify {
    Ascii,
    Unicode,
    Pymdownx { keeps_case: bool },
}

impl Syntax {
    pub(super) fn of(path: &str, flavor: Flavor) -> Option<Self> {
        let extension = path.rsplit_once('.')?.1;
        let known = [("md", Self::Markdown(flavor)), ("mdx", Self::Mdx(flavor)), ("txt", Self::Rfc)];
        known.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(extension)).map(|(_, syntax)| syntax)
    }

    pub(super) fn flavor(self) -> Flavor {
        match self {
            Self::Markdown(flavor) | Self::Mdx(flavor) => flavor,
            Self::Rfc => Flavor::Other,
        }
    }
}
