target_sources(osfilter_cli PRIVATE
    authorize.c
    batch.c
    cache.c
    challenge.c
    credential_helper.c
    digest.c
    disk_cache.c
    keyring.c
    lookups.c
    manifest.c
    platforms.c
    pull_secrets.c
    reference.c
    registry.c
    repository.c)
