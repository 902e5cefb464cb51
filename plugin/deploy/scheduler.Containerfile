# kube-scheduler with the plugin. `./dev image` builds it; or, after `./dev scheduler VERSION`:
#   docker build -f plugin/deploy/scheduler.Containerfile --build-arg BASE=IMAGE -t NAME build/scheduler
# BASE is the image from the Containerfile beside this one, which has the library.
ARG BASE
FROM $BASE
# Under the name that kubeadm's static pod runs.
COPY osfilter-scheduler /usr/local/bin/kube-scheduler
ENTRYPOINT ["/usr/local/bin/kube-scheduler"]
