// Package access tells who a credential belongs to, and signs user tokens.
package access
