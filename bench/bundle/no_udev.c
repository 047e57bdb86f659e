/* hwloc asks libudev about disks, and libudev has no static build. The portable program looks at no
 * disks, so it answers that there is no udev; hwloc then calls none of its other functions. */
#include <stddef.h>

void *udev_new(void);

void *udev_new(void) {
    return NULL;
}
