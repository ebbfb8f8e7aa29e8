//! What can be told of a pattern before it is compiled.

use regex_syntax::hir::{Hir, HirKind};

pub fn may_be_empty(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(_) | HirKind::Class(_) => false,
        HirKind::Repetition(repeat) if repeat.min == 0 => true,
        HirKind::Alternation(branches) => branches.iter().any(may_be_empty),
        kind => kind.subs().iter().all(may_be_empty),
    }
}

/// About its length with each repeat written out, which bounds the work for one character of text.
pub fn written_out(hir: &Hir) -> usize {
    let within = hir.kind().subs().iter().map(written_out).fold(0, usize::saturating_add).max(1);
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().count(),
        HirKind::Repetition(repeat) => {
            within.saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        _ => within,
    }
}
