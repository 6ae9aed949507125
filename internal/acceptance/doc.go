// Package acceptance tests the library through its public interface alone.
package acceptance
