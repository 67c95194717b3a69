//! How much memory there is, and how much of it a run may use.

use std::cell::Cell;

use super::allocator;
use crate::search::STACK_BYTES;

const MB: usize = 1 << 20;

/// The most bytes that the whole process may have in use.
#[derive(Clone, Copy)]
pub(crate) struct Allowance(usize);

impl Allowance {
    /// The bytes that are still free.
    pub(crate) fn room(self) -> usize {
        self.0.saturating_sub(allocator::in_use())
    }

    #[inline]
    pub(crate) fn has_room(self, bytes: usize) -> bool {
        allocator::in_use().saturating_add(bytes) <= self.0
    }
}

pub(super) struct Budget {
    pub(super) limit: usize,
    /// The size of the stack on which scripts run.
    pub(super) stack: usize,
    /// Beyond this the system would refuse, or kill the process.
    ceiling: usize,
    /// A script that stays below this is not to blame. After an entry at the prompt has filled
    /// the memory, the next must still be able to free it.
    floor: Cell<usize>,
}

impl Budget {
    /// The default limit is half of what is available.
    pub(super) fn new(limit: Option<usize>) -> Self {
        let available = available();
        let stack = (available / 8).clamp(8 * MB, 512 * MB);
        let ceiling = available.saturating_sub(stack);
        let limit = limit.unwrap_or(available / 2).min(ceiling / 10 * 9);
        Self { limit, stack, ceiling, floor: Cell::new(0) }
    }

    pub(super) fn begin(&self) {
        self.floor.set(allocator::in_use() + MB);
    }

    /// How many threads there is room for. Their stacks may take half of what the limit leaves over.
    pub(super) fn max_threads(&self) -> usize {
        ((self.ceiling - self.limit) / 2 / STACK_BYTES).max(1)
    }

    /// For code that asks before it allocates.
    pub(super) fn has_room(&self, bytes: usize) -> bool {
        self.allowance().has_room(bytes)
    }

    pub(super) fn allowance(&self) -> Allowance {
        Allowance(self.limit.max(self.floor.get()))
    }

    /// Says that the latest large block was asked for, and is no script's value that may double.
    pub(super) fn settle(&self) {
        allocator::forget_large();
    }

    /// For scripts, which do not ask. One operation such as `a += a` takes up to three times the
    /// size of its value, so a script is stopped while that would still fit.
    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        let used = allocator::in_use();
        used > self.floor.get()
            && (used > self.limit || used + 3 * allocator::last_large().min(used) > self.ceiling)
    }
}

/// Fits the system's allocator to `ulimit -v`, if there is such a limit. It must be called before
/// the first thread is started.
pub(crate) fn save_address_space() {
    #[cfg(target_os = "linux")]
    {
        let limits = std::fs::read_to_string("/proc/self/limits").unwrap_or_default();
        if field(&limits, "Max address space").is_some() {
            allocator::use_few_addresses();
        }
    }
}

/// The number that follows `key` at the start of a line.
#[cfg(target_os = "linux")]
fn field(text: &str, key: &str) -> Option<usize> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

/// What each limit of the process's control groups, and of those around them, has left.
#[cfg(target_os = "linux")]
fn container_room(
    groups: &str,
    read: fn(&std::path::Path) -> String,
) -> impl Iterator<Item = usize> {
    use std::path::Path;

    let limits = [
        ("0::", "/sys/fs/cgroup", "memory.max", "anon "),
        // Beyond this a process is not killed, but slowed almost to a stop.
        ("0::", "/sys/fs/cgroup", "memory.high", "anon "),
        (":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
    ];
    limits.into_iter().flat_map(move |(marker, root, limit, used)| {
        let own =
            groups.lines().find_map(|line| line.split_once(marker)).map_or("", |(_, path)| path);
        Path::new(own.trim_start_matches('/')).ancestors().filter_map(move |group| {
            let folder = Path::new(root).join(group);
            let used = field(&read(&folder.join("memory.stat")), used).unwrap_or(0);
            Some(field(&read(&folder.join(limit)), "")?.saturating_sub(used))
        })
    })
}

/// The least of what the machine, the container and `ulimit` allow.
#[cfg(target_os = "linux")]
pub(crate) fn available() -> usize {
    use std::path::Path;

    let read = |path: &Path| std::fs::read_to_string(path).unwrap_or_default();

    let [machine, limits, status, groups] =
        ["meminfo", "self/limits", "self/status", "self/cgroup"]
            .map(|f| read(&Path::new("/proc").join(f)));
    let ulimit = |limit: &str, used: &str| {
        Some(field(&limits, limit)?.saturating_sub(field(&status, used).unwrap_or(0) << 10))
    };
    let others = [
        field(&machine, "MemAvailable:").map(|kilobytes| kilobytes.saturating_mul(1024)),
        ulimit("Max address space", "VmSize:"),
        ulimit("Max data size", "VmData:"),
    ];
    container_room(&groups, read).chain(others.into_iter().flatten()).min().unwrap_or(2048 * MB)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn available() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // These systems compress and page out freely, so they report far less than they would give.
    let bytes = system.available_memory().max(system.total_memory() / 2);
    usize::try_from(bytes).unwrap_or(usize::MAX).max(1024 * MB)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_group_that_is_throttled_has_no_more_room() {
        let read = |path: &std::path::Path| match path.to_str().unwrap() {
            "/sys/fs/cgroup/class/memory.high" => "1000\n".to_owned(),
            "/sys/fs/cgroup/class/memory.stat" => "anon 300\n".to_owned(),
            _ => "max\n".to_owned(),
        };
        assert_eq!(super::container_room("0::/class/ann\n", read).min(), Some(700));
    }
}
