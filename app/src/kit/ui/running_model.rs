//! Connects a [`Model`] to Dioxus: components read its state and send it events, and a function performs its effects.

use std::collections::VecDeque;
use std::ops::Deref;

use dioxus::prelude::*;

use crate::kit::model::Model;
use crate::kit::session::scope::{Scope, Scoped};

/// A model that lives as long as its component. It dereferences to the signal that holds the state.
pub struct ModelHandle<M: Model> {
    state: Signal<M>,
    perform: Callback<(M::Effect, Self)>,
    /// The effects that wait for their turn, while one is being performed.
    waiting: CopyValue<Option<VecDeque<M::Effect>>>,
}

/// `perform` carries out one effect. It reports an outcome by sending an event to the handle, at once or later.
pub fn use_model<M: Model>(
    first_state: impl FnOnce() -> M,
    mut perform: impl FnMut(M::Effect, ModelHandle<M>) + 'static,
) -> ModelHandle<M> {
    ModelHandle {
        state: use_signal(first_state),
        perform: use_callback(move |(effect, model)| perform(effect, model)),
        waiting: use_hook(|| CopyValue::new(None)),
    }
}

impl<M: Model> ModelHandle<M> {
    /// An event that arrives after the component has gone is dropped.
    pub fn send(mut self, event: M::Event) {
        let Ok(effects) = self.state.try_write().map(|mut model| model.update(event)) else { return };
        // A callback cannot be entered twice, so the effects of an event that `perform` sends join the queue.
        let is_performing = self.waiting.peek().is_some();
        self.waiting.write().get_or_insert_default().extend(effects);
        if is_performing {
            return;
        }
        while let Some(effect) = self.next_effect() {
            self.perform.call((effect, self));
        }
    }

    fn next_effect(mut self) -> Option<M::Effect> {
        let mut waiting = self.waiting.try_write().ok()?;
        let next = waiting.as_mut()?.pop_front();
        if next.is_none() {
            *waiting = None;
        }
        next
    }
}

impl<M: Model> Deref for ModelHandle<M> {
    type Target = Signal<M>;

    fn deref(&self) -> &Signal<M> {
        &self.state
    }
}

impl<M: Model> Clone for ModelHandle<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Model> Copy for ModelHandle<M> {}

impl<M: Model> PartialEq for ModelHandle<M> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

/// A model that outlives its screen, and starts afresh when its scope ends. It is declared as a `static`.
pub struct ScopedModel<M: Model> {
    state: Scoped<M>,
    perform: fn(M::Effect),
}

impl<M: Model> ScopedModel<M> {
    #[track_caller]
    pub const fn new(scope: Scope, first_state: fn() -> M, perform: fn(M::Effect)) -> Self {
        Self { state: Scoped::within(scope, first_state), perform }
    }

    pub fn send(&self, event: M::Event) {
        let effects = self.state.write().update(event);
        for effect in effects {
            (self.perform)(effect);
        }
    }
}

impl<M: Model> Deref for ScopedModel<M> {
    type Target = GlobalSignal<M>;

    fn deref(&self) -> &GlobalSignal<M> {
        &self.state
    }
}
