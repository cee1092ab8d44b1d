use serde::{Deserialize, Serialize};

/// How a language that has grammatical gender speaks of someone. It bears on nothing but speech.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are what they say")]
pub enum Gender {
    #[default]
    Unspecified,
    Feminine,
    Masculine,
    Neuter,
}

impl Gender {
    /// Its name in content and in Fluent files.
    pub fn key(self) -> &'static str {
        match self {
            Self::Unspecified => "unspecified",
            Self::Feminine => "feminine",
            Self::Masculine => "masculine",
            Self::Neuter => "neuter",
        }
    }
}
