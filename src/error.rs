//! The one error type: a stable code, the path concerned, and a sentence.

use std::{fmt, io};

/// The result of anything that can meet bad input.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// No path, column, label or key has that name.
    NotFound,
    /// An index does not fit its axis.
    Index,
    /// An argument has the wrong type, shape or value.
    Argument,
    /// The file ends before its content does.
    Truncated,
    /// The file has no bytes.
    Empty,
    /// The file is not in a format that deckle reads.
    Format,
    /// The file breaks the rules of its format or layout.
    Corrupt,
    /// The file or request is valid, but uses a feature that deckle lacks.
    Unsupported,
    /// The input or the result is past a stated limit.
    Limit,
    /// Text is not valid in its encoding.
    Encoding,
    /// A filter cannot be parsed.
    Syntax,
    /// The host could not read or write.
    Io,
    /// The table or its file was closed.
    Closed,
    /// Never given, since every build has Parquet and Arrow.
    NeedsArrow,
}

impl Code {
    /// The code as JavaScript sees it.
    pub fn name(self) -> &'static str {
        match self {
            Code::NotFound => "not-found",
            Code::Index => "index",
            Code::Argument => "argument",
            Code::Truncated => "truncated",
            Code::Empty => "empty",
            Code::Format => "format",
            Code::Corrupt => "corrupt",
            Code::Unsupported => "unsupported",
            Code::Limit => "limit",
            Code::Encoding => "encoding",
            Code::Syntax => "syntax",
            Code::Io => "io",
            Code::Closed => "closed",
            Code::NeedsArrow => "needs-arrow",
        }
    }
}

/// A failure, worded where it was found.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    code: Code,
    path: Option<String>,
    message: String,
}

impl Error {
    /// `message` should name the cause and, if there is one, the way out.
    #[cold]
    #[inline(never)]
    pub fn new(code: Code, message: fmt::Arguments) -> Error {
        let message = message.to_string();
        Error(Box::new(Details { code, path: None, message }))
    }

    /// Sets the path, unless a more exact one was set on the way up.
    pub fn at(mut self, path: &dyn fmt::Display) -> Error {
        self.0.path.get_or_insert_with(|| path.to_string());
        self
    }

    /// The same sentence under another code: bad pointers are `Corrupt` if a file gave them.
    pub(crate) fn with_code(mut self, code: Code) -> Error {
        self.0.code = code;
        self
    }

    /// Says in which of many files, or of many named arguments, it was met.
    pub(crate) fn in_named(mut self, name: &str) -> Error {
        self.0.message = format!("In \"{name}\": {}", self.0.message);
        self
    }

    /// Adds a sentence.
    pub(crate) fn advised(mut self, advice: &str) -> Error {
        self.0.message = format!("{} {advice}", self.0.message);
        self
    }

    /// Puts the path of a file within its folder before the path within that file.
    pub(crate) fn under(mut self, place: &dyn fmt::Display) -> Error {
        let place = place.to_string();
        if place != "/" {
            let within = self.0.path.take().filter(|path| path != "/").unwrap_or_default();
            self.0.path = Some(place + &within);
        }
        self
    }

    /// What kind of thing went wrong.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The node concerned, if any.
    pub fn path(&self) -> Option<&str> {
        self.0.path.as_deref()
    }

    /// The sentence, without the path.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// This error as something that `check` found.
    pub(crate) fn to_finding(&self) -> Finding {
        Finding::new("unreadable", &self.path().unwrap_or("/"), self.message().to_owned())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.path() {
            None | Some("/") => out.write_str(self.message()),
            Some(path) => write!(out, "{path}: {}", self.message()),
        }
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from a [`Code`]'s name and a format string.
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::new($crate::Code::$code, format_args!($($message)+))
    };
}

/// Returns an [`Error`].
macro_rules! bail {
    ($($error:tt)+) => {
        return Err(error!($($error)+))
    };
}

/// Returns an [`Error`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            bail!($($error)+);
        }
    };
}

// With these two, our errors pass unchanged through libraries that speak `std::io`.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|other| error!(Io, "Reading or writing failed: {other}."))
    }
}

/// A fault that does not stop the job: a broken invariant, or what an export could not hold.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of fault.
    pub code: &'static str,
    /// The node concerned.
    pub path: String,
    /// What is wrong, and in which rows first.
    pub message: String,
}

impl Finding {
    pub(crate) fn new(code: &'static str, path: &dyn fmt::Display, message: String) -> Finding {
        Finding { code, path: path.to_string(), message }
    }
}
