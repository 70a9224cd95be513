//! Random problems. Each atomic formula comes with the guards that the machine would give it.

use clpconc_solver::{Definition, Formula, Linear, Sort, Valuation, Var};
use clpconc_term::{Atom, Int, Kinds, Term};
use fastrand::Rng;

use crate::problem::{Problem, between, compound, linear, list_of};

/// What the atomic formulas speak of.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Topic {
    Linear,
    NonLinear,
    Trees,
    Functors,
    Order,
    Text,
}

pub struct Generator {
    pub random: Rng,
    pub problem: Problem,
    topics: &'static [Topic],
    roots: Vec<Var>,
    guards: Vec<Formula>,
}

/// Terms of every kind, from which hints are drawn and among which brute force looks.
pub fn universe() -> Vec<Term> {
    let mut terms: Vec<Term> = (-3..=3).map(Term::integer).collect();
    terms.extend(["", "a", "b", "ab", "f"].map(Term::atom));
    terms.extend([Term::NIL, Term::Float(1.5), Term::String(Atom::new("a"))]);
    let leaves = [Term::atom("a"), Term::atom("b"), Term::integer(1), Term::NIL];
    for leaf in &leaves {
        let (wrapped, single) = (compound("f", [leaf.clone()]), Term::list([leaf.clone()]));
        terms.extend([compound("f", [wrapped.clone()]), wrapped, single.clone()]);
        terms.push(Term::cons(Term::integer(2), single));
        terms.extend(leaves[..3].iter().map(|other| compound("g", [leaf.clone(), other.clone()])));
    }
    terms
}

impl Generator {
    pub fn new(
        seed: u64,
        topics: &'static [Topic],
        sorts: impl IntoIterator<Item = Sort>,
    ) -> Generator {
        let (mut random, mut problem) = (Rng::with_seed(seed), Problem::default());
        let roots =
            sorts.into_iter().map(|sort| problem.input(sort, random.bool().then_some(2))).collect();
        Generator { random, problem, topics, roots, guards: Vec::new() }
    }

    /// Two inputs, of any sorts.
    pub fn typed(seed: u64, topics: &'static [Topic]) -> Generator {
        let members = [Term::atom("a"), Term::integer(1), compound("f", [Term::atom("b")])];
        let sorts = [
            Sort::ANY,
            Sort::ANY,
            Sort::ANY,
            Sort::ANY,
            Sort::INTEGER,
            Sort::Char,
            Sort::Of(Kinds::TEXT),
            Sort::OneOf(members.into()),
            list_of(Sort::ANY),
            list_of(between(1, 2)),
            Sort::Compound(Atom::new("g"), [Sort::Of(Kinds::ATOM), between(0, 1)].into()),
        ];
        let mut random = Rng::with_seed(!seed);
        let mut generator = Generator::new(
            seed,
            topics,
            [(); 2].map(|()| sorts[random.usize(..sorts.len())].clone()),
        );
        generator.problem.inputs[0].open = random.u8(..8) == 0;
        generator
    }

    /// Adds conditions that the values satisfy, and returns a goal that they break.
    pub fn path(&mut self, values: &[Term], length: usize) -> Formula {
        for _ in 0..length {
            let decision = self.decision(values);
            self.problem.conditions.push(decision);
        }
        !self.decision(values)
    }

    /// A formula that the values satisfy.
    pub fn decision(&mut self, values: &[Term]) -> Formula {
        let depth = self.random.u32(..3);
        let formula = self.formula(depth);
        if Valuation::new(&self.problem.variables, values).holds(&formula) {
            formula
        } else {
            !formula
        }
    }

    pub fn formula(&mut self, depth: u32) -> Formula {
        let formula = match (depth, self.random.u8(..3)) {
            (0, _) | (_, 0) => self.guarded(),
            (_, choice) => {
                let parts = (0..self.random.u8(2..4)).map(|_| self.formula(depth - 1)).collect();
                if choice == 1 { Formula::And(parts) } else { Formula::Or(parts) }
            }
        };
        if self.random.bool() { formula } else { !formula }
    }

    fn guarded(&mut self) -> Formula {
        let atomic = match self.pick(self.topics) {
            Topic::Linear | Topic::NonLinear => self.arithmetic(),
            Topic::Trees => self.shape(),
            Topic::Functors => self.functor(),
            Topic::Order => Formula::Before(self.operand(), self.operand()),
            Topic::Text => self.text(),
        };
        self.guards.push(if self.random.u8(..4) == 0 { !atomic } else { atomic });
        Formula::And(std::mem::take(&mut self.guards))
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn position(&mut self) -> Var {
        let mut var = self.pick(&self.roots.clone());
        while self.topics.contains(&Topic::Trees) && self.random.u8(..3) == 0 {
            let (name, arity) = self.pick(&[("f", 1), ("g", 2), ("[|]", 2)]);
            self.guards.push(Formula::Functor(var, Atom::new(name), arity));
            var = self.problem.argument(var, self.random.u32(..arity));
        }
        var
    }

    fn operand(&mut self) -> Var {
        if self.random.u8(..4) > 0 {
            return self.position();
        }
        let constant = self.pick(&universe());
        self.problem.constant(constant)
    }

    fn shape(&mut self) -> Formula {
        let var = self.position();
        let kinds = [
            Kinds::ATOM,
            Kinds::ATOMIC,
            Kinds::NUMBER,
            Kinds::INTEGER,
            Kinds::FLOAT,
            Kinds::STRING,
            Kinds::COMPOUND,
            Kinds::VARIABLE,
        ];
        match self.random.u8(..6) {
            0 | 1 => Formula::Is(var, self.pick(&universe())),
            2 => Formula::Kind(var, self.pick(&kinds)),
            3 => Formula::Functor(var, Atom::new("f"), 1),
            _ => Formula::Equal(var, self.position()),
        }
    }

    fn functor(&mut self) -> Formula {
        let var = self.position();
        let (name, arity) =
            (self.problem.var(Definition::Name(var)), self.problem.var(Definition::Arity(var)));
        match self.random.u8(..4) {
            0 => Formula::Is(name, Term::atom(self.pick(&["f", "g", "a"]))),
            1 => Formula::Is(arity, Term::integer(self.random.i64(0..3))),
            2 => Formula::Equal(name, self.position()),
            _ => {
                self.guards.extend([
                    Formula::Kind(var, Kinds::COMPOUND),
                    Formula::NonNegative(linear(&[(1, arity)], -2)),
                ]);
                Formula::Equal(self.problem.argument(var, 1), self.operand())
            }
        }
    }

    fn codes(&mut self) -> Var {
        let var = self.position();
        self.guards.push(Formula::Kind(var, Kinds::TEXT));
        self.problem.var(Definition::Text(var))
    }

    fn text(&mut self) -> Formula {
        let mut codes = self.codes();
        match self.random.u8(..5) {
            0 => return Formula::Equal(codes, self.codes()),
            1 => return Formula::Is(codes, Term::codes(self.pick(&["", "a", "ab"]))),
            2 => {
                self.guards.push(Formula::Functor(codes, Atom::CONS, 2));
                codes = self.problem.argument(codes, 1);
            }
            _ => {}
        }
        self.guards.push(Formula::Functor(codes, Atom::CONS, 2));
        let (code, low) = (self.problem.argument(codes, 0), self.random.i64(96..100));
        let range =
            [linear(&[(1, code)], -low), linear(&[(-1, code)], low + 1)].map(Formula::NonNegative);
        Formula::Or(vec![Formula::And(range.into()), Formula::Is(code, Term::integer(102))])
    }

    fn arithmetic(&mut self) -> Formula {
        let sum = self.sum(1);
        if self.random.u8(..3) == 0 { Formula::Zero(sum) } else { Formula::NonNegative(sum) }
    }

    fn sum(&mut self, depth: u32) -> Linear {
        let largest = self.pick(&[1, 1, 3, 9]);
        let mut sum = Linear::from(Int::new(self.random.i64(-2 * largest..=2 * largest)));
        for _ in 0..self.random.u32(1..=2 + depth) {
            let var = if depth > 0 && self.random.u8(..5) == 0 {
                self.computed()
            } else {
                self.integer()
            };
            sum.add_term(var, self.random.i64(-largest..=largest).into());
        }
        sum
    }

    fn integer(&mut self) -> Var {
        let var = self.position();
        self.guards.push(Formula::Kind(var, Kinds::INTEGER));
        var
    }

    fn computed(&mut self) -> Var {
        let (left, right) = (self.sum(0), self.sum(0));
        let definition =
            match self.random.u8(..if self.topics.contains(&Topic::NonLinear) { 7 } else { 3 }) {
                0 => Definition::Sum(Box::new(left)),
                1 => {
                    Definition::Quotient(Box::new([left, Int::new(self.random.i64(-5..=5)).into()]))
                }
                2 => {
                    // Some of these are a maximum or a minimum, and others miss being one by a little.
                    let gap = (left.clone() - &right).scaled(&self.pick(&[1, -1]).into());
                    let tests = [gap.plus_constant(self.random.i64(-2..=1)), self.sum(0)];
                    Definition::Conditional(Box::new((
                        Formula::NonNegative(self.pick(&tests)),
                        left,
                        right,
                    )))
                }
                3 | 4 => Definition::Product(Box::new([left, right])),
                _ => Definition::Quotient(Box::new([left, right])),
            };
        self.problem.var(definition)
    }
}
