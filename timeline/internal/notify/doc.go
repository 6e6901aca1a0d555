// Package notify stores the notifications. It is a consumer of the change log.
//
// An act is something that one user does which concerns another, such as a like, a follow or a reply.
// A write logs each act, and logs it again when it is undone. The consumer stores each act under a
// notification. A like or a retweet of a tweet, or a follow, joins the notification for the same thing
// if that was started in the 12 hours before. Every other act gets a notification of its own.
//
// Notifications are ordered by their newest act that has not been undone. A notification is unread
// while that act is newer than the position up to which its user has read. An act that is undone keeps
// its row, so repeating the act restores it to its old position and does not notify the user twice.
//
// This package never asks who may see what. Blocks, mutes and visibility can change at any time, so
// the package feed applies them when notifications are read.
package notify
