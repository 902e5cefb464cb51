//! `osfilter.h`, declaration for declaration.

#![allow(non_camel_case_types)]

use std::os::raw::c_char;

pub type osfilter_status = i32;
pub type osfilter_verdict = u8;
pub type osfilter_systems = u32;

pub const OSFILTER_ABI_MAJOR: u32 = 1;
pub const OSFILTER_ABI_MINOR: u32 = 0;

pub const OSFILTER_OK: osfilter_status = 0;
pub const OSFILTER_ERROR_ARGUMENT: osfilter_status = 1;
pub const OSFILTER_ERROR_MEMORY: osfilter_status = 2;
pub const OSFILTER_ERROR_SYNTAX: osfilter_status = 3;
pub const OSFILTER_ERROR_FIELD: osfilter_status = 4;
pub const OSFILTER_ERROR_KIND: osfilter_status = 5;
pub const OSFILTER_ERROR_LIMIT: osfilter_status = 6;
pub const OSFILTER_ERROR_CAPACITY: osfilter_status = 7;
pub const OSFILTER_ERROR_NOT_FOUND: osfilter_status = 8;
pub const OSFILTER_ERROR_NO_NODES: osfilter_status = 9;

pub const OSFILTER_FITS: osfilter_verdict = 1;
pub const OSFILTER_SYSCTL_FORBIDDEN: osfilter_verdict = 2;
pub const OSFILTER_POD_LABEL_MISMATCH: osfilter_verdict = 3;
pub const OSFILTER_POD_OS_MISMATCH: osfilter_verdict = 4;
pub const OSFILTER_NODE_AFFINITY: osfilter_verdict = 5;
pub const OSFILTER_POD_LEVEL_RESOURCES: osfilter_verdict = 6;
pub const OSFILTER_ASSUMED_OS_MISMATCH: osfilter_verdict = 7;
pub const OSFILTER_NODE_OS_UNKNOWN: osfilter_verdict = 8;

pub const OSFILTER_LINUX: osfilter_systems = 1;
pub const OSFILTER_WINDOWS: osfilter_systems = 2;

pub const OSFILTER_DRY_RUN: u32 = 1;
pub const OSFILTER_DENY_CONFLICTS: u32 = 2;

#[repr(C)]
pub struct osfilter_pod {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct osfilter_nodes {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct osfilter_reply {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct osfilter_error {
    pub offset: u64,
    pub status: osfilter_status,
    pub path: [c_char; 140],
    pub message: [c_char; 104],
}

#[repr(C)]
pub struct osfilter_text {
    pub data: *const c_char,
    pub len: usize,
}

#[repr(C)]
pub struct osfilter_options {
    pub size: u32,
    pub default_os: osfilter_systems,
    pub neutral_labels: *const osfilter_text,
    pub neutral_label_count: usize,
}

#[repr(C)]
pub struct osfilter_assessment {
    pub size: u32,
    pub admitted: osfilter_systems,
    pub schedulable: osfilter_systems,
    pub guessed: osfilter_systems,
    pub pin: osfilter_systems,
    pub selects_os: u32,
    pub linux_ruled_out_by: *const c_char,
    pub windows_ruled_out_by: *const c_char,
    pub guess_cause: *const c_char,
    pub pin_reason: *const c_char,
}

#[repr(C)]
pub struct osfilter_label {
    pub key: osfilter_text,
    pub value: osfilter_text,
}

#[repr(C)]
pub struct osfilter_node_fields {
    pub size: u32,
    pub reserved: u32,
    pub name: osfilter_text,
    pub operating_system: osfilter_text,
    pub kubelet_version: osfilter_text,
    pub labels: *const osfilter_label,
    pub label_count: usize,
}

extern "C" {
    pub fn osfilter_abi_version() -> u32;
    pub fn osfilter_vector_path() -> *const c_char;
    pub fn osfilter_status_message(status: osfilter_status) -> *const c_char;
    pub fn osfilter_verdict_reason(verdict: osfilter_verdict) -> *const c_char;
    pub fn osfilter_verdict_message(verdict: osfilter_verdict) -> *const c_char;
    pub fn osfilter_check(
        pod_json: *const c_char,
        pod_len: usize,
        node_json: *const c_char,
        node_len: usize,
        options: *const osfilter_options,
        out: *mut osfilter_verdict,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_pod_parse(
        json: *const c_char,
        len: usize,
        options: *const osfilter_options,
        out: *mut *mut osfilter_pod,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_pod_free(pod: *mut osfilter_pod);
    pub fn osfilter_pod_assess(
        pod: *const osfilter_pod,
        out: *mut osfilter_assessment,
    ) -> osfilter_status;
    pub fn osfilter_nodes_new(
        out: *mut *mut osfilter_nodes,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_nodes_parse(
        json: *const c_char,
        len: usize,
        out: *mut *mut osfilter_nodes,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_nodes_free(nodes: *mut osfilter_nodes);
    pub fn osfilter_nodes_add(
        nodes: *mut osfilter_nodes,
        json: *const c_char,
        len: usize,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_nodes_put(
        nodes: *mut osfilter_nodes,
        json: *const c_char,
        len: usize,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_nodes_put_fields(
        nodes: *mut osfilter_nodes,
        fields: *const osfilter_node_fields,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_nodes_remove(
        nodes: *mut osfilter_nodes,
        name: *const c_char,
        len: usize,
    ) -> osfilter_status;
    pub fn osfilter_nodes_find(
        nodes: *const osfilter_nodes,
        name: *const c_char,
        len: usize,
        index: *mut usize,
    ) -> osfilter_status;
    pub fn osfilter_nodes_count(nodes: *const osfilter_nodes) -> usize;
    pub fn osfilter_nodes_name(
        nodes: *const osfilter_nodes,
        index: usize,
        len: *mut usize,
    ) -> *const c_char;
    pub fn osfilter_nodes_os(
        nodes: *const osfilter_nodes,
        index: usize,
        len: *mut usize,
    ) -> *const c_char;
    pub fn osfilter_filter(
        pod: *const osfilter_pod,
        nodes: *const osfilter_nodes,
        verdicts: *mut osfilter_verdict,
        capacity: usize,
    ) -> osfilter_status;
    pub fn osfilter_extender_filter(
        request: *const c_char,
        len: usize,
        nodes: *const osfilter_nodes,
        options: *const osfilter_options,
        flags: u32,
        out: *mut *mut osfilter_reply,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_extender_preempt(
        request: *const c_char,
        len: usize,
        nodes: *const osfilter_nodes,
        options: *const osfilter_options,
        flags: u32,
        out: *mut *mut osfilter_reply,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_admission_review(
        request: *const c_char,
        len: usize,
        options: *const osfilter_options,
        flags: u32,
        out: *mut *mut osfilter_reply,
        error: *mut osfilter_error,
    ) -> osfilter_status;
    pub fn osfilter_reply_body(reply: *const osfilter_reply, len: *mut usize) -> *const c_char;
    pub fn osfilter_reply_count(reply: *const osfilter_reply, verdict: osfilter_verdict) -> usize;
    pub fn osfilter_reply_unknown_nodes(reply: *const osfilter_reply) -> usize;
    pub fn osfilter_reply_outcome(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_cause(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_subject(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_message(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_free(reply: *mut osfilter_reply);
}
