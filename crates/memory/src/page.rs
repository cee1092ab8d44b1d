use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rkyv::rancor;
use rkyv::util::AlignedVec;
use townsfolk_core::{Concept, Looks, NpcId, PagedSource, PagingError, Sorted, Subject};
use xxhash_rust::xxh3::xxh3_64;

use crate::node::{Edge, NodeKey, NodeState, RecentNode, Source};
use crate::trace::{ClockReading, Trace};

/// A run of long-term memory: an immutable rkyv archive that recall reads in place.
///
/// Cloning shares the bytes.
#[derive(Clone)]
pub struct Page {
    /// Always valid: they were either built here or validated. A pager detaches them between thoughts.
    bytes: OnceLock<PageBytes>,
    /// Where they can be read from when they are detached.
    source: Option<Arc<dyn PagedSource<PageBytes>>>,
    digest: u64,
    size: u32,
    /// Whether bytes with this digest have been here before, and so need no validating.
    checked: bool,
    /// How many times in a row its memory has been put away without having read it.
    unread: u8,
}

/// The bytes of a page, aligned so that the archive can be read where it lies.
pub type PageBytes = Arc<AlignedVec<8>>;

/// Why some bytes are not a [`Page`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PageError {
    /// The program that wrote it and this one turn on different layout features of rkyv.
    #[error("a memory page was written with other rkyv layout features than this program has")]
    Layout,
    /// It is not a well-formed archive.
    #[error("a memory page is malformed")]
    Malformed,
}

/// Only plain integers, which any bit pattern is valid for, so validation has nothing to walk.
#[derive(Default, rkyv::Archive, rkyv::Serialize)]
struct PageBody {
    /// In order of key.
    nodes: Vec<PackedNode>,
    edges: Vec<PackedEdge>,
    /// The owners and tellers that nodes and edges name, each once.
    people: Vec<u32>,
}

#[derive(rkyv::Archive, rkyv::Serialize)]
struct PackedNode {
    /// The key, and above it the owner.
    head: u64,
    touched: u32,
    held_until: u32,
    /// The level, and above it [`HAS_LOOKS`] and [`ON_SALE`].
    level: u16,
    first_edge: u16,
    kind: u16,
    condition: u8,
    durability: u8,
}

#[derive(rkyv::Archive, rkyv::Serialize)]
struct PackedEdge {
    /// The target's key, and above it the source.
    head: u64,
    touched: u32,
    /// The level, and above it [`REFUTED`], [`EXACT`] and [`SECRET`].
    level: u16,
    opinion: i8,
    durability: u8,
}

const KEY_BITS: u32 = 51;
const KEY: u64 = (1 << KEY_BITS) - 1;
const LEVEL: u16 = (1 << Trace::LEVEL_BITS) - 1;
const HAS_LOOKS: u16 = 1 << 13;
const ON_SALE: u16 = 1 << 14;
const REFUTED: u16 = 1 << 13;
const EXACT: u16 = 1 << 14;
const SECRET: u16 = 1 << 15;

/// In the bits above a key: a node has no owner, or an edge was seen at first hand.
const NO_ONE: u64 = 0;
const AUTHORED: u64 = 1;
const INVENTED: u64 = 2;
/// In the bits above a key: this value and higher ones are positions in [`PageBody::people`], counted from this value.
const PEOPLE: u64 = 3;

/// The first 8 bytes of every page. A game can turn on rkyv features that change the layout, so these bytes record
/// the width of an offset, the alignment of an integer, and the byte order.
fn fingerprint() -> [u8; 8] {
    let one = rancor::ResultExt::always_ok(rkyv::to_bytes::<rancor::Panic>(&1u16));
    let [width, align] = [size_of::<rkyv::Archived<usize>>(), align_of::<rkyv::Archived<u64>>()];
    [b'P', b'A', b'G', b'E', width as u8, align as u8, one[0], one[1]]
}

fn validate(bytes: &AlignedVec<8>) -> Result<(), PageError> {
    if !bytes.starts_with(&fingerprint()) {
        return Err(if bytes.starts_with(b"PAGE") {
            PageError::Layout
        } else {
            PageError::Malformed
        });
    }
    let body = rkyv::access::<ArchivedPageBody, rancor::Failure>(bytes);
    body.is_ok_and(ArchivedPageBody::is_sound).then_some(()).ok_or(PageError::Malformed)
}

impl Page {
    /// Takes a copy of bytes that came from [`as_bytes`](Self::as_bytes), and validates it once.
    ///
    /// A flipped bit can leave a page well-formed. It cannot leave its [`digest`](Self::digest)
    /// the same, and restoring a memory checks that.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PageError> {
        let mut aligned = AlignedVec::with_capacity(bytes.len());
        aligned.extend_from_slice(bytes);
        validate(&aligned).map(|()| Self::seal(aligned))
    }

    /// The archive, for saving.
    pub fn as_bytes(&self) -> &[u8] {
        self.attached().expect("a page is fetched before it is read")
    }

    /// A page whose bytes are in `source`, which checks them against `digest`.
    #[doc(hidden)]
    pub fn stored(digest: u64, size: u32, source: impl PagedSource<PageBytes>) -> Self {
        let (bytes, source) = (OnceLock::new(), Some(Arc::new(source) as _));
        Self { bytes, source, digest, size, checked: false, unread: u8::MAX }
    }

    /// Its bytes, unless it is detached.
    #[doc(hidden)]
    pub fn attached(&self) -> Option<&PageBytes> {
        self.bytes.get()
    }

    /// Attaches `bytes`, which the caller has checked against the page's digest. Nothing is copied.
    #[doc(hidden)]
    pub fn attach(&self, bytes: PageBytes) -> Result<(), PagingError> {
        match if self.checked { Ok(()) } else { validate(&bytes) } {
            Ok(()) => _ = self.bytes.get_or_init(|| bytes),
            Err(PageError::Layout) => return Err(PagingError::Layout),
            // Only a page from a file has yet to be validated.
            Err(PageError::Malformed) => return Err(PagingError::FileDamaged),
        }
        Ok(())
    }

    /// Reads its bytes from its source, unless they are attached.
    #[doc(hidden)]
    #[inline]
    pub fn fetch(&self) -> Result<(), PagingError> {
        match (self.bytes.get(), &self.source) {
            (None, Some(source)) => self.attach(source.fetch()?),
            _ => Ok(()),
        }
    }

    /// Its source, if that is of type `S`.
    #[doc(hidden)]
    pub fn source<S: PagedSource<PageBytes>>(&self) -> Option<&S> {
        let source: &dyn Any = self.source.as_deref()?;
        source.downcast_ref()
    }

    /// Lets go of its bytes. If it has no source yet, `store` is given their digest and them, and makes one.
    #[doc(hidden)]
    pub fn detach<S: PagedSource<PageBytes>>(&mut self, store: impl FnOnce(u64, PageBytes) -> S) {
        let Some(bytes) = self.bytes.take() else {
            self.unread = self.unread.saturating_add(1);
            return;
        };
        self.source.get_or_insert_with(|| Arc::new(store(self.digest, bytes)));
        (self.checked, self.unread) = (true, 0);
    }

    /// Lets go of its source instead, if its bytes are attached.
    #[doc(hidden)]
    pub fn keep(&mut self) {
        self.source.take_if(|_| self.bytes.get().is_some());
    }

    /// How many times in a row it has been [detached](Self::detach) without having been read.
    #[doc(hidden)]
    pub fn times_unread(&self) -> u8 {
        self.unread
    }

    /// How many bytes it has.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// The XXH3 hash of the bytes.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The bytes that a node with `edges` edges takes.
    pub(crate) const fn size_of(edges: usize) -> usize {
        size_of::<ArchivedPackedNode>() + edges * size_of::<ArchivedPackedEdge>()
    }

    /// Archives `recent_nodes`, which are in order of key. All but the last node must fit in a megabyte together, because
    /// `first_edge` has 16 bits.
    pub(crate) fn build(recent_nodes: &[(NodeKey, RecentNode)]) -> Self {
        let mut body = PageBody::default();
        body.nodes.reserve(recent_nodes.len());
        body.edges.reserve(recent_nodes.iter().map(|(_, recent)| recent.edges.len()).sum());
        for (key, recent) in recent_nodes {
            body.push(*key, recent);
        }
        // Room for it all at once: growing would round the capacity up to a power of two.
        let fingerprint = fingerprint();
        let size = fingerprint.len()
            + body.nodes.len() * size_of::<ArchivedPackedNode>()
            + body.edges.len() * size_of::<ArchivedPackedEdge>()
            + size_of_val(body.people.as_slice())
            + size_of::<ArchivedPageBody>();
        let mut bytes = AlignedVec::<8>::with_capacity(size);
        bytes.extend_from_slice(&fingerprint);
        let archived = rkyv::api::high::to_bytes_in::<_, rancor::Panic>(&body, bytes);
        Self::seal(rancor::ResultExt::always_ok(archived))
    }

    fn seal(bytes: AlignedVec<8>) -> Self {
        Self {
            digest: xxh3_64(&bytes),
            size: bytes.len() as u32,
            checked: true,
            unread: 0,
            source: None,
            bytes: Arc::new(bytes).into(),
        }
    }

    /// The node with `key`. Logarithmic time, and nothing is copied.
    pub(crate) fn find(&self, key: NodeKey) -> Option<PageNode<'_>> {
        let body = self.body();
        let index = body.nodes.seek(key, |node| node.head & KEY).ok()?;
        Some(PageNode { body, index })
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = PageNode<'_>> {
        let body = self.body();
        (0..body.nodes.len()).map(move |index| PageNode { body, index })
    }

    fn body(&self) -> &ArchivedPageBody {
        rancor::ResultExt::always_ok(rkyv::access::<ArchivedPageBody, rancor::Panic>(
            self.as_bytes(),
        ))
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "page {:016x} of {} bytes", self.digest, self.size)
    }
}

fn flag(set: bool, bit: u16) -> u16 {
    if set { bit } else { 0 }
}

impl PageBody {
    fn push(&mut self, key: NodeKey, RecentNode { node, edges, .. }: &RecentNode) {
        let owner =
            node.looks.and_then(|looks| looks.owner).map_or(NO_ONE, |owner| self.name(owner));
        let flags = node.looks.map_or(0, |looks| HAS_LOOKS | flag(looks.on_sale, ON_SALE));
        self.nodes.push(PackedNode {
            head: key | owner << KEY_BITS,
            touched: node.trace.touched,
            held_until: node.held_until,
            level: node.trace.level | flags,
            first_edge: self.edges.len() as u16,
            kind: node.looks.map_or(0, |looks| looks.kind.0),
            condition: node.looks.map_or(0, |looks| looks.condition),
            durability: node.trace.durability,
        });
        for edge in edges {
            let source = match edge.source {
                Source::Seen => NO_ONE,
                Source::Authored => AUTHORED,
                Source::Invented => INVENTED,
                Source::Told(teller) => self.name(teller),
            };
            self.edges.push(PackedEdge {
                head: edge.to | source << KEY_BITS,
                touched: edge.trace.touched,
                level: edge.trace.level
                    | flag(edge.refuted, REFUTED)
                    | flag(edge.exact, EXACT)
                    | flag(edge.secret, SECRET),
                durability: edge.trace.durability,
                opinion: edge.opinion,
            });
        }
    }

    /// The number that stands for `npc` in this page.
    fn name(&mut self, npc: NpcId) -> u64 {
        let known = self.people.iter().position(|bits| *bits == npc.to_bits());
        let index = known.unwrap_or_else(|| {
            self.people.push(npc.to_bits());
            self.people.len() - 1
        });
        PEOPLE + index as u64
    }
}

impl ArchivedPageBody {
    /// What rkyv cannot check: that the integers make sense together.
    fn is_sound(&self) -> bool {
        let named = |head: u64| head >> KEY_BITS < PEOPLE || self.person(head).is_some();
        let mut heads = (self.nodes.iter().map(|node| node.head))
            .chain(self.edges.iter().map(|edge| edge.head));
        heads.all(|head| Subject::from_bits(head & KEY).is_some() && named(head.into()))
            && self
                .nodes
                .is_sorted_by(|a, b| a.head & KEY < b.head & KEY && a.first_edge <= b.first_edge)
            && self
                .nodes
                .last()
                .is_some_and(|last| usize::from(last.first_edge.to_native()) <= self.edges.len())
    }

    fn person(&self, head: u64) -> Option<NpcId> {
        let index = (head >> KEY_BITS).checked_sub(PEOPLE)?;
        NpcId::from_bits(self.people.get(index as usize)?.into())
    }
}

/// One node, where it lies in its page.
#[derive(Clone, Copy)]
pub(crate) struct PageNode<'a> {
    body: &'a ArchivedPageBody,
    index: usize,
}

/// The edges of one node that have yet to be read.
pub(crate) struct PageEdges<'a> {
    body: &'a ArchivedPageBody,
    rest: std::slice::Iter<'a, ArchivedPackedEdge>,
}

impl<'a> PageNode<'a> {
    pub(crate) fn held_until(self) -> ClockReading {
        self.body.nodes[self.index].held_until.into()
    }

    pub(crate) fn key(self) -> NodeKey {
        self.body.nodes[self.index].head & KEY
    }

    pub(crate) fn node(self) -> NodeState {
        let packed = &self.body.nodes[self.index];
        let looks = (packed.level & HAS_LOOKS != 0).then(|| Looks {
            kind: Concept(packed.kind.into()),
            owner: self.body.person(packed.head.into()),
            condition: packed.condition,
            on_sale: packed.level & ON_SALE != 0,
        });
        let trace = Trace {
            touched: packed.touched.into(),
            level: packed.level & LEVEL,
            durability: packed.durability,
        };
        NodeState { trace, held_until: packed.held_until.into(), looks }
    }

    #[inline]
    pub(crate) fn edges(self) -> PageEdges<'a> {
        let first =
            |index: usize| Some(usize::from(self.body.nodes.get(index)?.first_edge.to_native()));
        let [start, end] =
            [self.index, self.index + 1].map(|index| first(index).unwrap_or(self.body.edges.len()));
        PageEdges { body: self.body, rest: self.body.edges[start..end].iter() }
    }
}

impl PageEdges<'_> {
    pub(crate) fn left(&self) -> usize {
        self.rest.len()
    }

    /// The next edge whose target is `wanted`.
    #[inline]
    pub(crate) fn next_to(&mut self, wanted: impl Fn(NodeKey) -> bool) -> Option<Edge> {
        self.rest.find(|packed| wanted(packed.head & KEY)).map(|packed| self.unpack(packed))
    }

    #[inline]
    fn unpack(&self, packed: &ArchivedPackedEdge) -> Edge {
        let source = match packed.head.to_native() >> KEY_BITS {
            NO_ONE => Source::Seen,
            INVENTED => Source::Invented,
            _ => self.body.person(packed.head.into()).map_or(Source::Authored, Source::Told),
        };
        Edge {
            to: packed.head & KEY,
            trace: Trace {
                touched: packed.touched.into(),
                level: packed.level & LEVEL,
                durability: packed.durability,
            },
            opinion: packed.opinion,
            source,
            refuted: packed.level & REFUTED != 0,
            exact: packed.level & EXACT != 0,
            secret: packed.level & SECRET != 0,
        }
    }
}
