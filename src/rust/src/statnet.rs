//! The lists in which a `network` object holds its ties and attributes.
//!
//! A hundred networks are some hundred thousand small R objects. R copies on change, so equal
//! ones are made once and shared. All go through R's own API, since extendr registers each object.

use extendr_api::prelude::{GetSexp, List, Robj, extendr, extendr_module, list};
use extendr_ffi::{
    INTEGER, R_NamesSymbol, Rf_allocVector, Rf_getAttrib, Rf_setAttrib, Rf_xlength, SET_STRING_ELT,
    SET_VECTOR_ELT, SEXP, SEXPTYPE, STRING_ELT, TYPEOF, VECTOR_ELT,
};
use rustc_hash::FxHashMap;

/// For each vector of `tails` and of `heads`, a list of the parts `mel`, `oel` and `iel`.
#[extendr]
fn statnet_lists(nodes: i32, tails: List, heads: List) -> Robj {
    let networks = Robj::from(List::new(tails.len()));
    let mut writer = Writer::new(nodes as usize, tails.len() > 1);
    for (place, (tails, heads)) in tails.values().zip(heads.values()).enumerate() {
        let ends = [&tails, &heads].map(|ends| ends.as_integer_slice().expect("integers"));
        // SAFETY: `networks` is a protected list with this place, and it outlives the writer.
        unsafe { writer.write(Slot(networks.get(), place), ends) }
    }
    networks
}

/// Turns a list of records into a list of fields. A record that lacks a field gives NULL.
#[extendr]
fn fields_by_name(records: List) -> Robj {
    let (mut names, mut fields) = (Vec::<SEXP>::new(), Vec::<Robj>::new());
    for place in 0..records.len() {
        // SAFETY: `records` protects all that is read, and `fields` what is written. Types are
        // checked, and R keeps as many names as a list has elements.
        unsafe {
            let record = VECTOR_ELT(records.get(), place as isize);
            if TYPEOF(record) != SEXPTYPE::VECSXP {
                continue;
            }
            let own = Rf_getAttrib(record, R_NamesSymbol);
            for cell in 0..Rf_xlength(own) {
                // R holds one copy of each string, and records mostly keep one order.
                let name = STRING_ELT(own, cell);
                let usual = Some(cell as usize).filter(|&field| names.get(field) == Some(&name));
                let field = usual.or_else(|| names.iter().position(|&known| known == name));
                let field = field.unwrap_or_else(|| {
                    names.push(name);
                    fields.push(List::new(records.len()).into());
                    names.len() - 1
                });
                Slot(fields[field].get(), place).set(VECTOR_ELT(record, cell));
            }
        }
    }
    let fields = Robj::from(List::from_values(fields));
    // SAFETY: the strings still belong to the records, and their new vector is stored at once.
    unsafe {
        let labels = Robj::from_sexp(Rf_allocVector(SEXPTYPE::STRSXP, names.len() as isize));
        names.into_iter().zip(0..).for_each(|(name, k)| SET_STRING_ELT(labels.get(), k, name));
        Rf_setAttrib(fields.get(), R_NamesSymbol, labels.get());
    }
    fields
}

extendr_module! {
    mod statnet;
    fn fields_by_name;
    fn statnet_lists;
}

/// A place in a list that R's collector can reach. Objects are made only in such places, which
/// protects them from the start.
#[derive(Clone, Copy)]
struct Slot(SEXP, usize);

impl Slot {
    unsafe fn set(self, value: SEXP) -> SEXP {
        // SAFETY: the caller gives a live object, and a place within the list.
        unsafe { SET_VECTOR_ELT(self.0, self.1 as isize, value) };
        value
    }

    unsafe fn make(self, kind: SEXPTYPE, length: usize) -> SEXP {
        // SAFETY: nothing is allocated between making the vector and storing it.
        unsafe { self.set(Rf_allocVector(kind, length as isize)) }
    }
}

struct Writer {
    nodes: usize,
    fields: Robj,
    observed: Robj,
    /// The vector of each single number, and at 0 the empty one.
    numbers: Vec<Option<SEXP>>,
    /// The record of each tie so far, if there are later networks to share them with.
    edges: Option<FxHashMap<(i32, i32), SEXP>>,
}

// SAFETY of these methods: each slot must be within a list that stays protected for as long as
// the writer is used. What the writer remembers is then protected too.
impl Writer {
    fn new(nodes: usize, several: bool) -> Self {
        Self {
            nodes,
            fields: ["inl", "outl", "atl"].into(),
            observed: list!(na = false).into(),
            numbers: Vec::new(),
            edges: several.then(FxHashMap::default),
        }
    }

    unsafe fn write(&mut self, slot: Slot, [tails, heads]: [&[i32]; 2]) {
        self.numbers.resize(self.numbers.len().max(self.nodes.max(tails.len()) + 1), None);
        unsafe {
            let parts = slot.make(SEXPTYPE::VECSXP, 3);
            let edges = Slot(parts, 0).make(SEXPTYPE::VECSXP, tails.len());
            for (place, (&tail, &head)) in tails.iter().zip(heads).enumerate() {
                self.edge(Slot(edges, place), tail, head);
            }
            self.by_node(Slot(parts, 1), tails);
            self.by_node(Slot(parts, 2), heads);
        }
    }

    unsafe fn edge(&mut self, slot: Slot, tail: i32, head: i32) {
        unsafe {
            if let Some(&edge) = self.edges.as_ref().and_then(|edges| edges.get(&(tail, head))) {
                slot.set(edge);
                return;
            }
            let edge = slot.make(SEXPTYPE::VECSXP, 3);
            self.integers(Slot(edge, 0), &[head]);
            self.integers(Slot(edge, 1), &[tail]);
            Slot(edge, 2).set(self.observed.get());
            Rf_setAttrib(edge, R_NamesSymbol, self.fields.get());
            if let Some(edges) = &mut self.edges {
                edges.insert((tail, head), edge);
            }
        }
    }

    /// For each node, the numbers of the ties that have it among their `ends`.
    unsafe fn by_node(&mut self, slot: Slot, ends: &[i32]) {
        let (mut starts, mut ties) = (vec![0; self.nodes + 2], vec![0; ends.len()]);
        ends.iter().for_each(|&node| starts[node as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        for (tie, &node) in ends.iter().enumerate().rev() {
            starts[node as usize] -= 1;
            ties[starts[node as usize]] = tie as i32 + 1;
        }
        unsafe {
            let lists = slot.make(SEXPTYPE::VECSXP, self.nodes);
            for (place, range) in starts[1..].windows(2).enumerate() {
                self.integers(Slot(lists, place), &ties[range[0]..range[1]]);
            }
        }
    }

    /// The `values` are positive.
    unsafe fn integers(&mut self, slot: Slot, values: &[i32]) {
        let key = (values.len() < 2).then(|| values.first().map_or(0, |&value| value as usize));
        unsafe {
            if let Some(vector) = key.and_then(|key| self.numbers[key]) {
                slot.set(vector);
                return;
            }
            let vector = slot.make(SEXPTYPE::INTSXP, values.len());
            if !values.is_empty() {
                INTEGER(vector).copy_from_nonoverlapping(values.as_ptr(), values.len());
            }
            if let Some(key) = key {
                self.numbers[key] = Some(vector);
            }
        }
    }
}
