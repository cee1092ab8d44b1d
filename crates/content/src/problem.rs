use std::fmt;
use std::ops::Range;

/// Why content could not be loaded: every problem found, in the order of the files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContentError {
    problems: Vec<Problem>,
}

/// One thing wrong with content, or likely to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file, or the folder if no one file is at fault.
    pub file: String,
    /// The line, counted from 1, if one is at fault.
    pub line: Option<u32>,
    /// What is wrong, and a likely fix if there is one.
    pub message: String,
    /// That line, to show.
    pub excerpt: Option<Box<Excerpt>>,
}

/// A line of content, and what to underline in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line, or if that is very long, a part of it.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
    /// Where they begin in the whole line, in characters counted from 1.
    pub column: u32,
}

impl ContentError {
    pub(crate) fn new(problems: Vec<Problem>) -> Self {
        Self { problems }
    }

    /// The problems. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl Problem {
    pub(crate) fn in_file(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { file: file.to_string(), line: None, message: message.to_string(), excerpt: None }
    }
}

impl From<Problem> for ContentError {
    fn from(problem: Problem) -> Self {
        Self::new(vec![problem])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for ContentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = self.problems.as_slice() {
            return only.fmt(f);
        }
        write!(f, "the content has {} problems:", self.problems.len())?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n  {problem}"))
    }
}

impl std::error::Error for ContentError {}
