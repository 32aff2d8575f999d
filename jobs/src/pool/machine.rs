//! What the pools of one process share.

use std::sync::{Arc, Weak};

use drop7_core::search::Table;
use drop7_core::{Kernel, NoSuchKernel};
use parking_lot::Mutex;

use super::semaphore::FairSemaphore;

/// How many threads this process can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The kernel that `DROP7_SIMD` names, or else the fastest.
pub fn chosen_kernel() -> Result<Kernel, NoSuchKernel> {
    match std::env::var("DROP7_SIMD") {
        Ok(name) if !name.is_empty() => name.parse(),
        _ => Ok(Kernel::best()),
    }
}

/// A number of cores and one table, shared fairly by any number of [`ThreadPool`](crate::pool::ThreadPool)s.
pub struct Machine {
    threads: usize,
    kernel: Kernel,
    table_bytes: usize,
    /// Lives only while a pool does, so an idle machine gives its memory back.
    table: Mutex<Weak<Table>>,
    pub(super) cores: FairSemaphore,
    pub(super) prepare_thread: fn(),
}

impl Machine {
    /// The most threads that a machine may be given.
    pub const MAX_THREADS: usize = 1024;

    /// At most `threads` compute at once, and at least one. Each calls `prepare_thread` first.
    pub fn new(
        threads: usize,
        kernel: Kernel,
        table_bytes: usize,
        prepare_thread: fn(),
    ) -> Arc<Self> {
        let threads = threads.clamp(1, Self::MAX_THREADS);
        let cores = FairSemaphore::new(threads);
        Arc::new(Self {
            threads,
            kernel,
            table_bytes,
            table: Mutex::default(),
            cores,
            prepare_thread,
        })
    }

    /// How many threads compute at once.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The instruction set that they use.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub(super) fn table(&self) -> Arc<Table> {
        let mut shared = self.table.lock();
        shared.upgrade().unwrap_or_else(|| {
            let table = Arc::new(Table::new(self.table_bytes));
            *shared = Arc::downgrade(&table);
            table
        })
    }
}
