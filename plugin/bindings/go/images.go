package osfilter

// #include <osfilter.h>
import "C"

import "runtime"

// Images says what images are built for, by their names exactly as pods spell them. Pass one in
// Options, even an empty one, and the pod or reply lists the images that it lacked. Fetch those,
// put them here, and ask again. An image that is missing or unreadable rejects no node.
type Images struct {
	guard
	handle *C.osfilter_images
}

// ImageFields is what is known of an image. One with no platform fits every node.
type ImageFields struct {
	_                mayGrow
	Name             string
	Platforms        []ImagePlatform
	IsSingleManifest bool   // the platform is from a config, and not from an index
	Error            string // why it could not be read, which admission repeats in a warning
	Caveat           string // why Platforms may be out of date, which admission repeats too
	IndexDigest      string // that of its tag's index, where its own digest is one variant
}

// An ImagePlatform is as in an index. An empty string is one that the image does not give.
type ImagePlatform struct {
	_                                    mayGrow
	OS, Architecture, Variant, OSVersion string
}

// NewImages makes an empty set.
func NewImages() (*Images, error) {
	var handle *C.osfilter_images
	err := call(func(fault *C.osfilter_error) status { return C.osfilter_images_new(&handle, fault) })
	if err != nil {
		return nil, err
	}
	images := &Images{guard{isOpen: true}, handle}
	runtime.SetFinalizer(images, (*Images).Close)
	return images, nil
}

// Close frees the set sooner than the garbage collector would. It never fails, and may be repeated.
func (s *Images) Close() error {
	if s != nil {
		s.close(func() { C.osfilter_images_free(s.handle) })
	}
	return nil
}

func (s *Images) update(function func(*C.osfilter_error) status) error {
	if s == nil {
		return ErrClosed
	}
	return s.exclusively(func() error { return call(function) })
}

// Put adds or replaces an image, from its index or manifest list, or from the config of a single
// manifest. The manifest itself is ErrKind.
func (s *Images) Put(name string, json []byte) error {
	key := []byte(name)
	return s.update(func(fault *C.osfilter_error) status {
		return C.osfilter_images_put(s.handle, chars(key), size(key), chars(json), size(json), fault)
	})
}

// PutFields is Put without the JSON, and the way to record a failure.
func (s *Images) PutFields(image ImageFields) error {
	var memory arena
	defer memory.free()
	fields := C.osfilter_image_fields{
		size:               C.sizeof_osfilter_image_fields,
		is_single_manifest: flagIf(image.IsSingleManifest, 1),
		name:               memory.text(image.Name),
		error:              memory.text(image.Error),
		caveat:             memory.text(image.Caveat),
		index_digest:       memory.text(image.IndexDigest),
	}
	fields.platforms, fields.platform_count = list(&memory, image.Platforms, (*arena).imagePlatform)
	return s.update(func(fault *C.osfilter_error) status {
		return C.osfilter_images_put_fields(s.handle, &fields, fault)
	})
}

func (a *arena) imagePlatform(platform ImagePlatform) C.osfilter_image_platform {
	return C.osfilter_image_platform{
		os:           a.text(platform.OS),
		architecture: a.text(platform.Architecture),
		variant:      a.text(platform.Variant),
		os_version:   a.text(platform.OSVersion),
	}
}

// Get gives what the set holds of an image, or ErrNotFound.
func (s *Images) Get(name string) (ImageFields, error) {
	if !s.rlockIfOpen() {
		return ImageFields{}, ErrClosed
	}
	defer s.mutex.RUnlock()
	key := []byte(name)
	found := C.osfilter_image_fields{size: C.sizeof_osfilter_image_fields}
	if err := statusError(C.osfilter_images_get(s.handle, chars(key), size(key), &found)); err != nil {
		return ImageFields{}, err
	}
	return ImageFields{
		Name:             goString(found.name),
		IsSingleManifest: found.is_single_manifest != 0,
		Error:            goString(found.error),
		Caveat:           goString(found.caveat),
		IndexDigest:      goString(found.index_digest),
		Platforms: copyArray(found.platforms, found.platform_count, func(p C.osfilter_image_platform) ImagePlatform {
			return ImagePlatform{
				OS:           goString(p.os),
				Architecture: goString(p.architecture),
				Variant:      goString(p.variant),
				OSVersion:    goString(p.os_version),
			}
		}),
	}, nil
}

// Fitting gives those of a list on which an image surely runs, or ErrNotFound.
func (s *Images) Fitting(name string, platforms *Platforms) ([]string, error) {
	if platforms.handle() == nil || !s.rlockIfOpen() {
		return nil, ErrClosed
	}
	defer s.mutex.RUnlock()
	defer runtime.KeepAlive(platforms)
	key := []byte(name)
	var set C.osfilter_platform_set
	result := C.osfilter_images_fitting(s.handle, chars(key), size(key), platforms.handle(), &set)
	return platforms.named(set), statusError(result)
}
