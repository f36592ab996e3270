bz: {test.nop: [require: [dw]]}
cx: {test.nop: [require: [ay]]}
az: {test.nop: []}
fz: {test.nop: [require: [cy, ax]]}
dw: {test.nop: [require: [gy, dz]]}
dz: {test.nop: []}
bw: {test.nop: [require: [fw]]}
ay: {test.nop: [require: [fx]]}
fw: {test.nop: []}
aw: {test.nop: [require: [fw]]}
gw: {test.nop: []}
gy: {test.nop: []}
ax: {test.nop: [require: [gy]]}
gx: {test.nop: []}
cw: {test.nop: [require: [fx]]}
dx: {test.nop: [require: [fz, fw]]}
bx: {test.nop: [require: [ay]]}
fx: {test.nop: []}
ez: {test.nop: []}
fy: {test.nop: [require: [az]]}
cy: {test.nop: []}
ex: {test.nop: [require: [bx]]}
ey: {test.nop: []}
ew: {test.nop: [require: [fw]]}
