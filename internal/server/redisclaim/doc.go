// Package redisclaim keeps two deployments from counting into the same Redis keys.
//
// Each key prefix has one claim in Redis. The claim holds a token from the owner's database (see package
// claim), which is replaced every second, and a lease for each of the owner's instances. Every second, each
// instance reads the claim and acts on what it finds:
//
//   - If there is no claim, the instance takes the prefix, and keeps the keys that are there.
//   - If the token is from its own database, it renews its lease.
//   - If the token is from another database and no lease is running, it takes the prefix, and deletes the
//     other deployment's keys.
//   - If the token is from another database and a lease is running, it does not use Redis. An instance that
//     is starting fails instead.
//
// A flush of Redis removes the claim, and so can let a second deployment in beside a running one. The
// instance that has been using the prefix for longer then takes it back. Both deployments have written to the
// keys by then, so the claim is marked for clearing: every instance stops using Redis, the keys are deleted,
// and the owner rebuilds them from SQL. Until then, Claim.Verify keeps the mixed counts from being saved to
// SQL. The newcomer cannot know of the other at first, so it saves nothing until Claim.AwaitRivals returns.
package redisclaim
