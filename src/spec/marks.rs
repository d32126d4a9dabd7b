//! A page's structure, stored as marks at offsets in its text. A spec has many marks, so they are small and `Copy`.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    Open(Element),
    Close,
    Id(Extra),
    Break,
    Rule,
    /// Text that is shown but belongs to no sentence, such as struck-out text or the letter of a list item.
    Unread(Extra),
    /// A task list's checkbox, and whether it is ticked.
    Task(bool),
    /// A reference to the footnote with this number.
    Footnote(u32),
    /// The title of the code block that comes next.
    CodeTitle(Extra),
    /// The code block that comes next is the source of a diagram.
    Diagram,
    /// The published page shows something here that is not read, such as "a picture".
    LeftOut(Extra),
    /// A paragraph that the published page adds to its source. It belongs to no sentence.
    Remark(Extra),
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
        numbering: Numbering,
    },
    Item,
    Quote,
    /// A note or a warning. It has no kind when its own title follows.
    Callout(Option<Callout>),
    /// An indented block under a lead-in that is not a list, such as definitions.
    Inset,
    /// A term with its paragraphs. They are read together, like the paragraphs of a bullet.
    Definition,
    Footnote(u32),
    /// Whole blocks that are struck out.
    Deletion,
    Details,
    Table,
    TableCaption,
    Row,
    Cell {
        header: bool,
        /// How many rows the cell spans. With 0, it spans all that are left.
        rows: u16,
        columns: u16,
    },
    Strong,
    Emphasis,
    Strike,
    Code,
    /// A superscript's text starts with `^`, so that 2⁵³ does not read as 253.
    Superscript,
    Subscript,
    Link(Extra),
    Image(Extra),
}

/// How the items of an ordered list are numbered. The value is the `type` of an `<ol>`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Numbering(pub(crate) char);

impl Numbering {
    pub(crate) const DECIMAL: Self = Self('1');

    pub(super) fn of_type(written: &str) -> Self {
        written.parse().ok().filter(|sign| matches!(sign, 'a' | 'A' | 'i' | 'I')).map_or(Self::DECIMAL, Self)
    }
}

impl Element {
    /// A list that is numbered from `start`, or that has bullets.
    pub(super) fn list(start: Option<u32>) -> Self {
        Self::List { start, numbering: Numbering::DECIMAL }
    }

    pub(super) fn cell(header: bool) -> Self {
        Self::Cell { header, rows: 1, columns: 1 }
    }

    pub(crate) fn is_inline(self) -> bool {
        use Element::*;
        matches!(self, Strong | Emphasis | Strike | Code | Superscript | Subscript | Link(_) | Image(_))
    }

    /// Whether the element is a block that holds text and no other blocks.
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
    Example,
    Issue,
}

impl Callout {
    pub(crate) fn name(self) -> &'static str {
        ["Note", "Info", "Tip", "Warning", "Example", "Issue"][self as usize]
    }
}

/// A handle to a string that a mark carries, such as a link's target. The string is in the page's `Extras`.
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
