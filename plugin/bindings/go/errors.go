package osfilter

// #include <osfilter.h>
import "C"

import (
	"errors"
	"fmt"
)

var (
	// ErrClosed is returned for a Pod, Nodes or Images that is closed or nil, and for Platforms that
	// were never made.
	ErrClosed = errors.New("osfilter: use of a closed Pod, Nodes or Images")
	// ErrABI is wrapped in every error when the loaded library is of the wrong version.
	ErrABI = errors.New("osfilter: the library is incompatible")
)

// A Status is the kind of an Error. Test for one with errors.Is.
type Status int32

const (
	ErrArgument Status = C.OSFILTER_ERROR_ARGUMENT
	ErrMemory   Status = C.OSFILTER_ERROR_MEMORY
	ErrSyntax   Status = C.OSFILTER_ERROR_SYNTAX
	ErrField    Status = C.OSFILTER_ERROR_FIELD
	ErrKind     Status = C.OSFILTER_ERROR_KIND
	ErrLimit    Status = C.OSFILTER_ERROR_LIMIT
	ErrCapacity Status = C.OSFILTER_ERROR_CAPACITY
	ErrNotFound Status = C.OSFILTER_ERROR_NOT_FOUND
	ErrNoNodes  Status = C.OSFILTER_ERROR_NO_NODES
)

func (s Status) Error() string {
	return C.GoString(C.osfilter_status_message(status(s)))
}

// An Error is what the library refused, and why.
type Error struct {
	Status  Status
	Path    string // of the field at fault, as in items[2].metadata.name, or ""
	Offset  int64  // in bytes from the start of the JSON
	Message string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Path != "" {
		text = e.Path + ": " + text
	}
	if e.Status == ErrSyntax {
		text += fmt.Sprintf(" (at byte %d)", e.Offset)
	}
	return text
}

// Unwrap gives the Status.
func (e *Error) Unwrap() error {
	return e.Status
}

type status = C.osfilter_status

// statusError is for the functions that give a status alone.
func statusError(result status) error {
	if result == C.OSFILTER_OK {
		return nil
	}
	return &Error{Status: Status(result), Message: Status(result).Error()}
}

// call runs a function that fills an osfilter_error.
func call(function func(*C.osfilter_error) status) error {
	if abiError != nil {
		return abiError
	}
	var fault C.osfilter_error
	if function(&fault) == C.OSFILTER_OK {
		return nil
	}
	return &Error{
		Status:  Status(fault.status),
		Path:    C.GoString(&fault.path[0]),
		Offset:  int64(fault.offset),
		Message: C.GoString(&fault.message[0]),
	}
}
