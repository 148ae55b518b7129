//! A device's storage in memory. Other tasks may run, and a tab may die, around each transaction.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::Poll;

use tessera_core::sync::client::{Access, Committed, Disk, Query, StorageError, Table, Transaction, Write};

pub type Rows = BTreeMap<(Table, String), String>;

#[derive(Clone, Default)]
pub struct MemoryDisk {
    pub rows: Rc<RefCell<Rows>>,
    pub full: Rc<Cell<bool>>,
}

impl MemoryDisk {
    pub fn holding(rows: Rows) -> Self {
        Self { rows: Rc::new(RefCell::new(rows)), full: Rc::default() }
    }
}

async fn let_others_run() {
    let mut waited = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending }).await
}

impl Disk for MemoryDisk {
    type Transaction = MemoryTransaction;

    async fn begin(&self, access: Access) -> Result<Self::Transaction, StorageError> {
        let_others_run().await;
        Ok(MemoryTransaction { disk: self.clone(), access })
    }
}

pub struct MemoryTransaction {
    disk: MemoryDisk,
    access: Access,
}

impl Transaction for MemoryTransaction {
    async fn read(&self, queries: Vec<Query>) -> Result<Vec<Vec<String>>, StorageError> {
        let rows = self.disk.rows.borrow();
        let answer = |query: Query| {
            let found = rows.range((query.table, query.first)..=(query.table, query.last)).take(query.limit as usize);
            found.map(|((_, key), value)| if query.keys { key.clone() } else { value.clone() }).collect()
        };
        Ok(queries.into_iter().map(answer).collect())
    }

    async fn commit(self, writes: Vec<Write>, _: Option<Committed>) -> Result<(), StorageError> {
        assert_eq!(self.access, Access::Write);
        if self.disk.full.get() {
            return Err(StorageError::Full);
        }
        for write in writes {
            let mut rows = self.disk.rows.borrow_mut();
            match write {
                Write::Put { table, key, value } => {
                    rows.insert((table, key), value);
                }
                Write::Delete { table, first, last } => {
                    rows.extract_if((table, first)..=(table, last), |_, _| true).for_each(drop);
                }
            }
        }
        let_others_run().await;
        Ok(())
    }
}
