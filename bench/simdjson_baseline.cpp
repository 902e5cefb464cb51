#include "simdjson_baseline.h"

#include <simdjson.h>

bool simdjson_takes_path(const char *name)
{
    return simdjson::get_active_implementation()->name() == name;
}

struct simdjson_job {
    simdjson::padded_string list;
    simdjson::dom::parser dom;
    simdjson::ondemand::parser on_demand;
    size_t bytes_read;
};

simdjson_job *simdjson_job_new(const char *list, size_t len)
{
    return new simdjson_job{ simdjson::padded_string(list, len), simdjson::dom::parser(),
                             simdjson::ondemand::parser(), 0 };
}

void simdjson_job_free(simdjson_job *job)
{
    delete job;
}

void simdjson_run_dom(void *job)
{
    auto *self = static_cast<simdjson_job *>(job);
    self->bytes_read += self->dom.parse(self->list).error() == simdjson::SUCCESS;
}

long simdjson_dom_windows_nodes(simdjson_job *job)
try {
    long count = 0;
    for (auto node : job->dom.parse(job->list)["items"]) {
        std::string_view os;
        count += !node["status"]["nodeInfo"]["operatingSystem"].get(os) && os == "windows";
    }
    return count;
} catch (const simdjson::simdjson_error &) {
    return -1;
}

static size_t read_metadata(simdjson::ondemand::object metadata)
{
    size_t bytes = 0;
    for (simdjson::ondemand::field field : metadata) {
        if (field.key() == "name") {
            bytes += std::string_view(field.value()).size();
        } else if (field.key() == "labels") {
            for (simdjson::ondemand::field label : field.value().get_object()) {
                auto key = label.key();
                if (key == "kubernetes.io/os" || key == "beta.kubernetes.io/os" ||
                    key == "kubernetes.io/arch" || key == "beta.kubernetes.io/arch" ||
                    key == "node.kubernetes.io/windows-build")
                    bytes += std::string_view(label.value()).size();
            }
        }
    }
    return bytes;
}

long simdjson_on_demand_windows_nodes(simdjson_job *job)
try {
    long count = 0;
    simdjson::ondemand::document list = job->on_demand.iterate(job->list);
    for (simdjson::ondemand::object node : list["items"]) {
        job->bytes_read += read_metadata(node["metadata"]);
        for (simdjson::ondemand::field field : node["status"]["nodeInfo"].get_object()) {
            if (field.key() == "kubeletVersion")
                job->bytes_read += std::string_view(field.value()).size();
            else if (field.key() == "operatingSystem")
                count += std::string_view(field.value()) == "windows";
        }
    }
    return count;
} catch (const simdjson::simdjson_error &) {
    return -1;
}

void simdjson_run_on_demand(void *job)
{
    simdjson_on_demand_windows_nodes(static_cast<simdjson_job *>(job));
}
