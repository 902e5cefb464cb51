target_sources(osfilter_cli PRIVATE
    authorize.c
    batch.c
    cache.c
    challenge.c
    credential_helper.c
    digest.c
    disk_cache.c
    keyring.c
    manifest.c
    platforms.c
    reference.c
    registry.c
    repository.c)
