//! Generated from osfilter.h by `./dev bindings --generate`. Do not edit.

#![allow(non_camel_case_types)]

use std::os::raw::c_char;

pub type osfilter_status = i32;
pub type osfilter_verdict = u8;
pub type osfilter_systems = u32;
pub type osfilter_platform_set = u64;

pub const OSFILTER_ABI_MAJOR: u32 = 2;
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
pub const OSFILTER_IMAGE_OS_MISMATCH: osfilter_verdict = 9;
pub const OSFILTER_IMAGE_ARCH_MISMATCH: osfilter_verdict = 10;
pub const OSFILTER_IMAGE_BUILD_MISMATCH: osfilter_verdict = 11;
pub const OSFILTER_LINUX: osfilter_systems = 1;
pub const OSFILTER_WINDOWS: osfilter_systems = 2;
pub const OSFILTER_AS_DAEMON_SET_TEMPLATE: u32 = 1;
pub const OSFILTER_AS_UNBOUND: u32 = 2;
pub const OSFILTER_HAS_WINDOWS_OPTIONS: u32 = 1;
pub const OSFILTER_HAS_HOST_PROCESS: u32 = 2;
pub const OSFILTER_HAS_SYSCTLS: u32 = 4;
pub const OSFILTER_HAS_OS: u32 = 8;
pub const OSFILTER_HAS_REQUIRED_AFFINITY: u32 = 16;
pub const OSFILTER_PLATFORM_WORDS: u32 = 4096;
pub const OSFILTER_DRY_RUN: u32 = 1;
pub const OSFILTER_DENY_CONFLICTS: u32 = 2;
pub const OSFILTER_STOP_FOR_IMAGES: u32 = 4;

#[repr(C)]
pub struct osfilter_images([u8; 0]);

#[repr(C)]
pub struct osfilter_nodes([u8; 0]);

#[repr(C)]
pub struct osfilter_platforms([u8; 0]);

#[repr(C)]
pub struct osfilter_pod([u8; 0]);

#[repr(C)]
pub struct osfilter_reply([u8; 0]);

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
pub struct osfilter_label {
    pub key: osfilter_text,
    pub value: osfilter_text,
}

#[repr(C)]
pub struct osfilter_runtime_class {
    pub name: osfilter_text,
    pub node_selector: *const osfilter_label,
    pub node_selector_count: usize,
}

#[repr(C)]
pub struct osfilter_options {
    pub size: u32,
    pub default_os: osfilter_systems,
    pub neutral_labels: *const osfilter_text,
    pub neutral_label_count: usize,
    pub images: *const osfilter_images,
    pub trust_single_manifests: u32,
    pub read_as: u32,
    pub platforms: *const osfilter_platforms,
    pub nodes: *const osfilter_nodes,
    pub runtime_classes: *const osfilter_runtime_class,
    pub runtime_class_count: usize,
    pub namespace_selector: osfilter_text,
    pub is_manifest: u32,
    pub has_skip_label: u32,
    pub skipped_images: *const osfilter_text,
    pub skipped_image_count: usize,
    pub destination: *const osfilter_platforms,
    pub tolerated_architectures: *const osfilter_text,
    pub tolerated_architecture_count: usize,
}

#[repr(C)]
pub struct osfilter_requirement {
    pub key: osfilter_text,
    pub operator_name: osfilter_text,
    pub values: *const osfilter_text,
    pub value_count: usize,
}

#[repr(C)]
pub struct osfilter_term {
    pub match_expressions: *const osfilter_requirement,
    pub match_expression_count: usize,
    pub match_fields: *const osfilter_requirement,
    pub match_field_count: usize,
}

#[repr(C)]
pub struct osfilter_toleration_scope {
    pub operator_name: osfilter_text,
    pub effect: osfilter_text,
}

#[repr(C)]
pub struct osfilter_container {
    pub flags: u32,
    pub reserved: u32,
    pub name: osfilter_text,
    pub image: osfilter_text,
    pub image_pull_policy: osfilter_text,
    pub command: *const osfilter_text,
    pub command_count: usize,
}

#[repr(C)]
pub struct osfilter_image_volume {
    pub name: osfilter_text,
    pub reference: osfilter_text,
    pub pull_policy: osfilter_text,
}

#[repr(C)]
pub struct osfilter_pod_fields {
    pub size: u32,
    pub flags: u32,
    pub labels: *const osfilter_label,
    pub label_count: usize,
    pub annotations: *const osfilter_label,
    pub annotation_count: usize,
    pub owner_kinds: *const osfilter_text,
    pub owner_kind_count: usize,
    pub os_name: osfilter_text,
    pub node_name: osfilter_text,
    pub runtime_class_name: osfilter_text,
    pub resource_names: *const osfilter_text,
    pub resource_name_count: usize,
    pub node_selector: *const osfilter_label,
    pub node_selector_count: usize,
    pub required_terms: *const osfilter_term,
    pub required_term_count: usize,
    pub preferred_terms: *const osfilter_term,
    pub preferred_term_count: usize,
    pub tolerations: *const osfilter_label,
    pub toleration_count: usize,
    pub containers: *const osfilter_container,
    pub container_count: usize,
    pub image_volumes: *const osfilter_image_volume,
    pub image_volume_count: usize,
    pub toleration_scopes: *const osfilter_toleration_scope,
}

#[repr(C)]
pub struct osfilter_taint {
    pub key: osfilter_text,
    pub value: osfilter_text,
    pub effect: osfilter_text,
}

#[repr(C)]
pub struct osfilter_node_fields {
    pub size: u32,
    pub is_unschedulable: u32,
    pub name: osfilter_text,
    pub operating_system: osfilter_text,
    pub kubelet_version: osfilter_text,
    pub labels: *const osfilter_label,
    pub label_count: usize,
    pub architecture: osfilter_text,
    pub kernel_version: osfilter_text,
    pub taints: *const osfilter_taint,
    pub taint_count: usize,
}

#[repr(C)]
pub struct osfilter_image_platform {
    pub os: osfilter_text,
    pub architecture: osfilter_text,
    pub variant: osfilter_text,
    pub os_version: osfilter_text,
}

#[repr(C)]
pub struct osfilter_image_fields {
    pub size: u32,
    pub is_single_manifest: u32,
    pub name: osfilter_text,
    pub platforms: *const osfilter_image_platform,
    pub platform_count: usize,
    pub error: osfilter_text,
    pub caveat: osfilter_text,
    pub index_digest: osfilter_text,
}

#[repr(C)]
pub struct osfilter_image_use {
    pub size: u32,
    pub is_missing: u32,
    pub container: *const c_char,
    pub image: *const c_char,
    pub built_for: *const c_char,
    pub error: *const c_char,
    pub doubt: *const c_char,
    pub doubt_message: *const c_char,
    pub is_volume: u32,
    pub reserved: u32,
    pub skipped: *const c_char,
}

#[repr(C)]
pub struct osfilter_rule {
    pub name: *const c_char,
    pub summary: *const c_char,
    pub cause: *const c_char,
    pub advice: *const c_char,
    pub is_error: u32,
    pub is_unplaceable: u32,
}

#[repr(C)]
pub struct osfilter_remedy {
    pub selector: *const osfilter_label,
    pub selector_count: usize,
    pub requirements: *const osfilter_requirement,
    pub requirement_count: usize,
    pub platforms: osfilter_platform_set,
    pub choices: osfilter_platform_set,
    pub caution: *const c_char,
    pub lifts_pin: u32,
    pub reserved: u32,
}

#[repr(C)]
pub struct osfilter_finding {
    pub rule: *const osfilter_rule,
    pub is_error: u32,
    pub is_silenced: u32,
    pub platforms: osfilter_platform_set,
    pub images: *const usize,
    pub image_count: usize,
    pub message: *const c_char,
    pub remedy: *const osfilter_remedy,
}

#[repr(C)]
pub struct osfilter_move {
    pub state: *const c_char,
    pub pinned_by: *const c_char,
    pub other_label: *const c_char,
    pub unfit_images: *const usize,
    pub unfit_image_count: usize,
    pub unknown_images: *const usize,
    pub unknown_image_count: usize,
    pub lacks_toleration: u32,
    pub reserved: u32,
}

#[repr(C)]
pub struct osfilter_assessment {
    pub findings: *const *const osfilter_finding,
    pub finding_count: usize,
    pub platforms: *const osfilter_platforms,
    pub schedulable: osfilter_platform_set,
    pub admitted: osfilter_platform_set,
    pub fitting: osfilter_platform_set,
    pub doubtful: osfilter_platform_set,
    pub excluded: osfilter_platform_set,
    pub remedy: *const osfilter_remedy,
    pub fix: *const osfilter_remedy,
    pub preventive_fix: *const osfilter_remedy,
    pub linux_ruled_out_by: *const c_char,
    pub windows_ruled_out_by: *const c_char,
    pub guess_cause: *const c_char,
    pub left_alone: *const c_char,
    pub guessed: osfilter_systems,
    pub has_skip_label: u32,
    pub to_destination: *const osfilter_move,
}

#[repr(C)]
pub struct osfilter_context {
    pub size: u32,
    pub has_marked_pin: u32,
    pub pod_path: osfilter_text,
    pub ignored_rules: *const osfilter_text,
    pub ignored_rule_count: usize,
    pub seen_running: osfilter_platform_set,
    pub seen_failing: osfilter_platform_set,
}

extern "C" {
    pub fn osfilter_abi_version() -> u32;
    pub fn osfilter_vector_path() -> *const c_char;
    pub fn osfilter_status_message(status: osfilter_status) -> *const c_char;
    pub fn osfilter_verdict_reason(verdict: osfilter_verdict) -> *const c_char;
    pub fn osfilter_verdict_message(verdict: osfilter_verdict) -> *const c_char;
    pub fn osfilter_options_check(options: *const osfilter_options, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_check(pod_json: *const c_char, pod_len: usize, node_json: *const c_char, node_len: usize, options: *const osfilter_options, out: *mut osfilter_verdict, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_pod_parse(json: *const c_char, len: usize, options: *const osfilter_options, out: *mut *mut osfilter_pod, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_pod_from_fields(fields: *const osfilter_pod_fields, options: *const osfilter_options, out: *mut *mut osfilter_pod, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_pod_free(pod: *mut osfilter_pod);
    pub fn osfilter_nodes_new(out: *mut *mut osfilter_nodes, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_new_detailed(out: *mut *mut osfilter_nodes, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_parse(json: *const c_char, len: usize, out: *mut *mut osfilter_nodes, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_free(nodes: *mut osfilter_nodes);
    pub fn osfilter_nodes_add(nodes: *mut osfilter_nodes, json: *const c_char, len: usize, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_put(nodes: *mut osfilter_nodes, json: *const c_char, len: usize, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_put_fields(nodes: *mut osfilter_nodes, fields: *const osfilter_node_fields, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_nodes_remove(nodes: *mut osfilter_nodes, name: *const c_char, len: usize) -> osfilter_status;
    pub fn osfilter_nodes_find(nodes: *const osfilter_nodes, name: *const c_char, len: usize, index: *mut usize) -> osfilter_status;
    pub fn osfilter_nodes_count(nodes: *const osfilter_nodes) -> usize;
    pub fn osfilter_nodes_name(nodes: *const osfilter_nodes, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_nodes_os(nodes: *const osfilter_nodes, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_nodes_arch(nodes: *const osfilter_nodes, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_nodes_build(nodes: *const osfilter_nodes, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_filter(pod: *const osfilter_pod, nodes: *const osfilter_nodes, verdicts: *mut osfilter_verdict, capacity: usize) -> osfilter_status;
    pub fn osfilter_pod_judge(pod: *const osfilter_pod, node: *const osfilter_node_fields, out: *mut osfilter_verdict, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_platforms_parse(list: *const c_char, len: usize, out: *mut *mut osfilter_platforms, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_platforms_expand(list: *const c_char, len: usize, of_nodes: *const osfilter_platforms, out: *mut *mut osfilter_platforms, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_platforms_from_nodes(nodes: *const osfilter_nodes, out: *mut *mut osfilter_platforms, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_platforms_assume(out: *mut *mut osfilter_platforms, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_platforms_free(platforms: *mut osfilter_platforms);
    pub fn osfilter_platforms_name(platforms: *const osfilter_platforms, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_platforms_of(platforms: *const osfilter_platforms, systems: osfilter_systems) -> osfilter_platform_set;
    pub fn osfilter_platforms_find(platforms: *const osfilter_platforms, nodes: *const osfilter_nodes, node: usize, out: *mut osfilter_platform_set) -> osfilter_status;
    pub fn osfilter_platforms_describe(platforms: *const osfilter_platforms, set: osfilter_platform_set, out: *mut c_char, capacity: usize) -> osfilter_status;
    pub fn osfilter_images_new(out: *mut *mut osfilter_images, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_images_free(images: *mut osfilter_images);
    pub fn osfilter_images_put(images: *mut osfilter_images, name: *const c_char, name_len: usize, json: *const c_char, len: usize, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_images_put_fields(images: *mut osfilter_images, fields: *const osfilter_image_fields, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_images_get(images: *const osfilter_images, name: *const c_char, len: usize, out: *mut osfilter_image_fields) -> osfilter_status;
    pub fn osfilter_images_fitting(images: *const osfilter_images, name: *const c_char, len: usize, platforms: *const osfilter_platforms, out: *mut osfilter_platform_set) -> osfilter_status;
    pub fn osfilter_pod_image(pod: *const osfilter_pod, index: usize, out: *mut osfilter_image_use) -> osfilter_status;
    pub fn osfilter_pod_unfit_image(pod: *const osfilter_pod, nodes: *const osfilter_nodes, node: usize, index: *mut usize) -> osfilter_status;
    pub fn osfilter_pod_doubtful_image(pod: *const osfilter_pod, nodes: *const osfilter_nodes, node: usize, index: *mut usize) -> osfilter_status;
    pub fn osfilter_rule_at(index: usize) -> *const osfilter_rule;
    pub fn osfilter_pod_assess(pod: *const osfilter_pod, context: *const osfilter_context, out: *mut *mut osfilter_assessment, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_assessment_free(assessment: *mut osfilter_assessment);
    pub fn osfilter_extender_filter(request: *const c_char, len: usize, nodes: *const osfilter_nodes, options: *const osfilter_options, flags: u32, out: *mut *mut osfilter_reply, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_extender_preempt(request: *const c_char, len: usize, nodes: *const osfilter_nodes, options: *const osfilter_options, flags: u32, out: *mut *mut osfilter_reply, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_admission_review(request: *const c_char, len: usize, options: *const osfilter_options, flags: u32, out: *mut *mut osfilter_reply, error: *mut osfilter_error) -> osfilter_status;
    pub fn osfilter_reply_body(reply: *const osfilter_reply, len: *mut usize) -> *const c_char;
    pub fn osfilter_reply_count(reply: *const osfilter_reply, verdict: osfilter_verdict) -> usize;
    pub fn osfilter_reply_unknown_nodes(reply: *const osfilter_reply) -> usize;
    pub fn osfilter_reply_outcome(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_cause(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_subject(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_message(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_known_images(reply: *const osfilter_reply) -> usize;
    pub fn osfilter_reply_missing_image(reply: *const osfilter_reply, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_reply_pull_secret(reply: *const osfilter_reply, index: usize, len: *mut usize) -> *const c_char;
    pub fn osfilter_reply_namespace(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_service_account(reply: *const osfilter_reply) -> *const c_char;
    pub fn osfilter_reply_free(reply: *mut osfilter_reply);
}
