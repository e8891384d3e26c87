//go:build jobs

package jobs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// python is the one that Debian's packages are installed for.
const python = "/usr/bin/python3"

const makeUsers = `
from django.contrib.auth.models import Group, Permission, User
User.objects.create_superuser("admin", password="steep-4-minutes")
clerk = User.objects.create_user("clerk", "old@example.com", "unchanged", first_name="Zoë & co", is_active=False, is_staff=True)
Group.objects.create(name="buyers")
clerk.groups.add(Group.objects.create(name="sellers"))
clerk.user_permissions.set(Permission.objects.all()[:2])
User.objects.update(date_joined="2020-01-02T03:04:05Z")
`

const printClerk = `
from django.contrib.auth.models import User
from django.forms.models import model_to_dict
print(model_to_dict(User.objects.get(username="clerk")))
`

const djangoAPI = `apis:
  shop:
    base-url: http://%s/admin/
    secrets: {pw: "{env.SHOP_PW}"}
`

func TestLoggingInAndChangingOneFieldTakesTwoCalls(t *testing.T) {
	h, address := newHome(t), "127.0.0.1:"+testkit.FreePort(t)
	h.run(python, "-m", "django", "startproject", "shop", ".")
	h.run(python, "manage.py", "migrate")
	h.run(python, "manage.py", "shell", "-c", makeUsers)
	before := h.run(python, "manage.py", "shell", "-c", printClerk)
	h.serve(address, python, "manage.py", "runserver", "--noreload", address)

	t.Setenv("SHOP_PW", "steep-4-minutes")
	a := newAgent(t, address, "--config="+testkit.WriteFile(t, "fetchmcp.yaml", fmt.Sprintf(djangoAPI, address)))
	home := a.call("fetch", `{"url":"$O/admin/","session":"admin","fill":{"username":"admin","password":"{secret.pw}"},"trace":true}`)
	t.Logf("%d bytes:\n%s", len(home), home)
	testkit.Has(t, home, "Site administration", "sessionid=[redacted]")
	testkit.Lacks(t, home, "steep-4-minutes")

	saved := a.call("fetch", `{"url":"$O/admin/auth/user/2/change/","session":"admin","fill":{"email":"new@example.com"}}`)
	t.Logf("%d bytes:\n%s", len(saved), saved)
	testkit.Has(t, saved, "was changed successfully")
	testkit.Has(t, before, "old@example.com", "sellers", "'is_active': False")
	testkit.Equal(t, h.run(python, "manage.py", "shell", "-c", printClerk), strings.Replace(before, "old@", "new@", 1))
}
