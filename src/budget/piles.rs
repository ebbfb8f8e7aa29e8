//! Decoded columns, kept for the next question in the memory that no running job needs.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::Budget;

/// What a piece costs however small its value.
const PIECE_BYTES: u64 = 128;

/// A reader, by its address, and one of the things that it gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name(usize, u64);

/// Tells when a question was asked. Whatever was used since then is a part of that question.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub struct Moment(u64);

/// The first rows of a column, in pieces. It grows and shrinks at its end.
pub struct Pile {
    /// Each piece's first row, and then the count of all.
    starts: Vec<u64>,
    pieces: Vec<(Box<dyn Any>, u64)>,
    used: Moment,
    /// It holds on to the reader's address, so that no other reader can come to have it.
    has_reader: Box<dyn Fn() -> bool>,
}

impl Pile {
    pub fn starts(&self) -> &[u64] {
        &self.starts
    }

    pub fn rows(&self) -> u64 {
        self.starts[self.pieces.len()]
    }

    pub fn piece<T: Any>(&self, position: usize) -> &T {
        self.pieces[position].0.downcast_ref().expect("a pile's pieces are of one type")
    }
}

#[derive(Default)]
pub(super) struct Piles {
    all: HashMap<Name, Rc<RefCell<Pile>>>,
    bytes: u64,
    clock: u64,
}

/// The place of one pile in the running call's budget.
pub struct PileOf<'a, R: ?Sized> {
    pub reader: &'a Rc<R>,
    pub part: u64,
}

impl<R: ?Sized + 'static> PileOf<'_, R> {
    /// Shows `look` the pile, if there is one. It must keep nothing meanwhile.
    pub fn with<T>(&self, look: impl FnOnce(&Pile) -> T) -> Option<T> {
        let pile = Budget::current().0.piles.borrow_mut().used(self.name())?;
        Some(look(&pile.borrow()))
    }

    /// Keeps a piece that the pile [`may_take`](PileOf::may_take), if there is room for it.
    ///
    /// It pushes out only what was last used before the question was `asked`. Otherwise columns that
    /// do not fit together would push one another out, and none would be there for the next one.
    pub fn add(&self, piece: Piece, asked: Moment) {
        let (budget, bytes) = (Budget::current(), piece.bytes + PIECE_BYTES);
        let (room, mut piles) = (budget.pile_room(), budget.0.piles.borrow_mut());
        if piece.rows.start == 0 {
            piles.drop_orphans();
        }
        piles.shrink_to(room.saturating_sub(bytes), Some(asked));
        if piles.bytes + bytes > room {
            return;
        }
        piles.bytes += bytes;
        let (reader, used): (Weak<R>, _) = (Rc::downgrade(self.reader), piles.tick());
        let pile = piles.all.entry(self.name()).or_insert_with(|| {
            let has_reader = Box::new(move || reader.strong_count() > 0);
            RefCell::new(Pile { starts: vec![0], pieces: Vec::new(), used, has_reader }).into()
        });
        pile.borrow_mut().starts.push(piece.rows.end);
        pile.borrow_mut().pieces.push((piece.value, bytes));
        drop(piles);
        budget.shrink_cache();
    }

    /// Whether a piece continues the pile, and all `total` rows would fit at its size.
    pub fn may_take(&self, rows: &Range<u64>, bytes: u64, total: u64) -> bool {
        let whole = bytes.saturating_mul(total) / (rows.end - rows.start);
        rows.start == self.with(|pile| pile.rows()).unwrap_or(0)
            && whole <= Budget::current().pile_room()
    }

    fn name(&self) -> Name {
        Name(Rc::as_ptr(self.reader).cast::<()>().addr(), self.part)
    }
}

pub struct Piece {
    pub rows: Range<u64>,
    pub value: Box<dyn Any>,
    pub bytes: u64,
}

impl Moment {
    pub fn now() -> Moment {
        Budget::current().0.piles.borrow_mut().tick()
    }
}

impl Piles {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn tick(&mut self) -> Moment {
        self.clock += 1;
        Moment(self.clock)
    }

    fn used(&mut self, name: Name) -> Option<Rc<RefCell<Pile>>> {
        let pile = self.all.get(&name)?.clone();
        pile.borrow_mut().used = self.tick();
        Some(pile)
    }

    /// Takes pieces off the piles that were used longest ago, but not off those used `since`.
    pub fn shrink_to(&mut self, room: u64, since: Option<Moment>) {
        while self.bytes > room {
            let oldest = self.all.iter().map(|(name, pile)| (*name, pile.borrow().used));
            let oldest = oldest.min_by_key(|(_, used)| *used);
            match oldest.filter(|(_, used)| since.is_none_or(|since| *used < since)) {
                Some((name, _)) => self.shorten(name, room),
                None => break,
            }
        }
    }

    fn shorten(&mut self, name: Name, room: u64) {
        let mut pile = self.all[&name].borrow_mut();
        while self.bytes > room
            && let Some((_, bytes)) = pile.pieces.pop()
        {
            pile.starts.pop();
            self.bytes -= bytes;
        }
        let is_empty = pile.pieces.is_empty();
        drop(pile);
        if is_empty {
            self.all.remove(&name);
        }
    }

    fn drop_orphans(&mut self) {
        let orphans = self.all.iter().filter(|(_, pile)| !(pile.borrow().has_reader)());
        for name in orphans.map(|(name, _)| *name).collect::<Vec<_>>() {
            self.shorten(name, 0);
        }
    }
}
