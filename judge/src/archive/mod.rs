//! Unpacks zips into the cache.
