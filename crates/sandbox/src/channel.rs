//! The socket between the judge and a warden.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAX_MESSAGE_BYTES: usize = 192 << 10;

/// One end of a packet socket.
pub struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        let buffer = vec![0; MAX_MESSAGE_BYTES];
        Self { socket, buffer }
    }

    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }
        let parts = [IoSlice::new(&bytes)];
        rustix::io::retry_on_intr(|| sendmsg(self, &parts, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let parts = &mut [IoSliceMut::new(&mut self.buffer)];
        let packet = recvmsg(&self.socket, parts, &mut control, RecvFlags::CMSG_CLOEXEC)?;
        if packet.bytes == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if (packet.flags).intersects(ReturnFlags::TRUNC | ReturnFlags::CTRUNC) {
            return Err(io::Error::other(
                "too long a command, or too many open files (`ulimit -n`)",
            ));
        }
        let mut files = Vec::new();
        for item in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = item {
                files.extend(rights);
            }
        }
        let message = postcard::from_bytes(&self.buffer[..packet.bytes]);
        Ok((message.map_err(io::Error::other)?, files))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
