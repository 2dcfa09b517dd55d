/* Buying and selling. */
#include "team.h"
#include "world.h"

#define PURSE_BOX ((Box){2, 2, 76, 25})
#define WARES_BOX ((Box){100, 2, 138, 57})

static void draw_purse(void)
{
    char text[8];
    FORMAT(text, "$%d", game.money);
    draw_window(PURSE_BOX);
    draw_text(14, 11, text, INK);
}

static int pick_ware(void)
{
    new_menu();
    for (ItemId item = 0; item < ITEM_COUNT; item++)
        FORMAT(add_entry(items[item].name)->detail, "$%d", items[item].price);
    add_entry("CANCEL");
    int choice = pick(MENU_WARES, WARES_BOX, 0);
    return choice < ITEM_COUNT ? choice : CANCELLED;
}

static void buy(ItemId item)
{
    int price = items[item].price;
    int most = min(game.money / price, MOST_OF_AN_ITEM - game.bag[item]);
    if (!most) {
        say(game.money < price ? "You cannot afford that." : "Your bag is full.");
        return;
    }
    show("How many?");
    int amount = pick_amount(most, price);
    if (amount == CANCELLED || !ask("%d %s for $%d?", amount, items[item].name, amount * price))
        return;
    game.money -= amount * price;
    game.bag[item] += amount;
    draw_purse();
    say("There you go. Thank you!");
}

static void sell(ItemId item)
{
    int price = items[item].price / 2;
    if (ask("I can give you $%d for one. Deal?", price)) {
        game.bag[item]--;
        game.money = min(game.money + price, MOST_MONEY);
    }
}

static void trade(bool buying)
{
    for (;;) {
        close_dialog();
        draw_purse();
        int item = buying ? pick_ware() : pick_item(WARES_BOX);
        if (item == CANCELLED)
            break;
        (buying ? buy : sell)(item);
    }
    fill(PURSE_BOX, CLEAR);
    fill(WARES_BOX, CLEAR);
}

void clerk(void)
{
    enum { BUY, SELL };
    static const char *const labels[] = {"BUY", "SELL", "LEAVE"};
    show("Welcome! What can I do for you?");
    for (int choice;
         (choice = choose(MENU_SHOP, labels, COUNT(labels))) == BUY || choice == SELL;) {
        trade(choice == BUY);
        show("Anything else?");
    }
    say("Safe travels!");
}
