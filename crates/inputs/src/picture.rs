//! Pictures made of text. Each piece is tagged with its meaning, and the caller picks the colours.

/// What a piece of a picture stands for. A picture must also read well with no colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Highlight {
    Plain,
    /// Frames, axes and empty squares.
    Faint,
    Start,
    Target,
    Route,
    /// Where a program's answer goes wrong.
    Mistake,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PictureSpan {
    pub text: String,
    pub highlight: Highlight,
}

/// A picture is at most 78 columns wide, and holds no control characters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Picture {
    pub lines: Vec<Vec<PictureSpan>>,
}
