//! The structure of a page, as marks within its text. A spec has many, so they own nothing and stay small.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Open(Element),
    Close,
    Id(Extra),
    Break,
    Rule,
    /// Text that shows and is no part of a sentence: what is struck out, or the letter of a list item.
    Unread(Extra),
    /// The box of a task, and whether it is ticked.
    Task(bool),
    /// A reference to the footnote with this number.
    Footnote(u32),
    /// The title of the code block that comes next.
    CodeTitle(Extra),
    /// The code block that comes next is the source of a diagram.
    Diagram,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Element {
    Paragraph,
    /// The name of what the next paragraphs describe, such as a field or a card.
    Term,
    Heading(u8),
    CodeBlock,
    Summary,
    /// The title of a callout or a tab.
    Label,
    Caption,
    List {
        start: Option<u32>,
    },
    Item,
    Quote,
    /// With its kind, unless a title of its own follows.
    Callout(Option<Callout>),
    /// What is set in under a lead-in and is no list: definitions, or indented paragraphs.
    Inset,
    /// A term with its paragraphs, which are read together as a bullet's are.
    Definition,
    Footnote(u32),
    /// Whole blocks that are struck out.
    Deletion,
    Details,
    Table,
    Row,
    Cell {
        header: bool,
    },
    Strong,
    Emphasis,
    Strike,
    Code,
    /// Its text starts with a `^`, so that 2⁵³ is not 253.
    Superscript,
    Subscript,
    Link(Extra),
    Image(Extra),
}

impl Element {
    pub(crate) fn is_inline(self) -> bool {
        use Element::*;
        matches!(self, Strong | Emphasis | Strike | Code | Superscript | Subscript | Link(_) | Image(_))
    }

    /// A block that holds text, not other blocks.
    pub(crate) fn is_leaf(self) -> bool {
        use Element::*;
        matches!(self, Paragraph | Term | Heading(_) | CodeBlock | Summary | Label | Caption)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Callout {
    Note,
    Info,
    Tip,
    Warning,
}

impl Callout {
    pub(crate) fn name(self) -> &'static str {
        ["Note", "Info", "Tip", "Warning"][self as usize]
    }
}

/// A text that a mark carries, such as a link's target. The page's `Extras` have it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Extra {
    start: u32,
    end: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Extras(String);

impl Extras {
    pub(super) fn add(&mut self, text: &str) -> Extra {
        let start = self.0.len() as u32;
        self.0.push_str(text);
        Extra { start, end: self.0.len() as u32 }
    }

    pub(crate) fn get(&self, extra: Extra) -> &str {
        &self.0[extra.start as usize..extra.end as usize]
    }
}
