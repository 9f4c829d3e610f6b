//! Control flow, nested by closure. It needs a function that the builder made.

use super::{Body, Comparison};
use rcir_support::ir::{Block, NewOp, Place, Type, Value, ValueLike};

impl<'c> Body<'_, 'c> {
    fn new_block(&self, arguments: &[Type<'c>]) -> Block<'c> {
        let Place::End(block) = self.place.get() else {
            panic!("control flow is built at the end of a block")
        };
        block.append_sibling(arguments, self.location.get())
    }

    fn enter(&self, block: Block<'c>) {
        self.place.set(Place::End(block));
    }

    fn jump(&self, target: Block<'c>, operands: &[Value<'c>]) {
        self.insert(&NewOp {
            name: "llvm.br",
            operands,
            successors: &[target],
            ..NewOp::default()
        });
    }

    fn branch(
        &self,
        condition: Value<'c>,
        yes: Block<'c>,
        yes_operands: &[Value<'c>],
        no: Block<'c>,
    ) {
        self.insert(&NewOp {
            name: "llvm.cond_br",
            operands: &[&[condition], yes_operands].concat(),
            attributes: &[(
                "operandSegmentSizes",
                self.cx.i32_array(&[1, yes_operands.len() as i32, 0]),
            )],
            successors: &[yes, no],
            ..NewOp::default()
        });
    }

    /// `if (condition) { then }`
    pub fn if_then(&self, condition: Value<'c>, then: impl FnOnce()) {
        let (inside, after) = (self.new_block(&[]), self.new_block(&[]));
        self.branch(condition, inside, &[], after);
        self.enter(inside);
        then();
        self.jump(after, &[]);
        self.enter(after);
    }

    /// `if (condition) return result;`
    pub fn return_if(&self, condition: Value<'c>, result: impl FnOnce() -> Option<Value<'c>>) {
        let (inside, after) = (self.new_block(&[]), self.new_block(&[]));
        self.branch(condition, inside, &[], after);
        self.enter(inside);
        self.ret(result());
        self.enter(after);
    }

    /// Like [`Self::repeat`], but it may not run at all, and it gives the last state.
    pub fn repeat_if_short<const N: usize>(
        &self,
        start: [Value<'c>; N],
        end: Value<'c>,
        step: impl FnOnce([Value<'c>; N]) -> [Value<'c>; N],
    ) -> [Value<'c>; N] {
        let test = self.new_block(&start.map(|value| value.r#type()));
        self.jump(test, &start);
        self.enter(test);
        let state = test.arguments();
        let state = std::array::from_fn(|index| state[index]);
        let (inside, after) = (self.new_block(&[]), self.new_block(&[]));
        let is_short = self.compare(Comparison::NotEqual, state[0], end);
        self.branch(is_short, inside, &[], after);
        self.enter(inside);
        let next = step(state);
        self.jump(test, &next);
        self.enter(after);
        state
    }

    /// Runs `step`, which gives the next state, until the state's first value reaches `end`.
    /// It runs at least once.
    pub fn repeat<const N: usize>(
        &self,
        start: [Value<'c>; N],
        end: Value<'c>,
        step: impl FnOnce([Value<'c>; N]) -> [Value<'c>; N],
    ) {
        let inside = self.new_block(&start.map(|value| value.r#type()));
        self.jump(inside, &start);
        self.enter(inside);
        let state = inside.arguments();
        let next = step(std::array::from_fn(|index| state[index]));
        let after = self.new_block(&[]);
        self.branch(
            self.compare(Comparison::NotEqual, next[0], end),
            inside,
            &next,
            after,
        );
        self.enter(after);
    }
}
