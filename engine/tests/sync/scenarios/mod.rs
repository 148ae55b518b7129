//! One short story for each sync rule.

mod conflicts;
mod drafts;
mod epochs;
mod games;
mod history;
mod outbox;
mod spaces;
mod visibility;

use crate::device::Device;
use crate::network::Network;
use crate::server::MemoryServer;

/// A server and two devices that both have the synced record `a=1`.
fn pair() -> (MemoryServer, Device, Device) {
    let (mut server, network) = (MemoryServer::new(), Network::default());
    let [phone, laptop] = [(); 2].map(|()| Device::logged_in(&network, &mut server));
    phone.save("a", 1);
    assert_eq!(agree(&mut server, [&phone, &laptop]), "a=1");
    (server, phone, laptop)
}

/// Syncs two devices, the first one first, and returns the summary that both then show.
fn agree(server: &mut MemoryServer, [first, second]: [&Device; 2]) -> String {
    for device in [first, second, first] {
        device.sync(server).unwrap();
    }
    assert_eq!(first.live(), second.live());
    assert_eq!((first.space().only_here(), second.space().only_here()), (0, 0));
    first.summary()
}
